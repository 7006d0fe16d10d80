// Prints one legal input. The same seed and size must give the same one; size 1 is the smallest.
#include <cstdlib>
#include <iostream>
#include <random>

int main(int, char **arguments) {
    std::mt19937 random(std::atoi(arguments[1]));
    const int size = std::atoi(arguments[2]);
    for (int i = 1; i <= size; ++i) {
        const int number = static_cast<int>(random() % 199) - 99;
        std::cout << number << (i < size ? ' ' : '\n');
    }
}
