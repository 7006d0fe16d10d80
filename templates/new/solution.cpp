#include <iostream>

int main() {
    long long sum = 0;
    for (long long number; std::cin >> number;) {
        sum += number;
    }
    std::cout << "Sum: " << sum << '\n';
}
