// A wrong answer: it stops after the first number.
#include <iostream>

int main() {
    long long number = 0;
    std::cin >> number;
    std::cout << "Sum: " << number << '\n';
}
