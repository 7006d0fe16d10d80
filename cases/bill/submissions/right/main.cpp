#include <iomanip>
#include <iostream>

const double TAX_RATE = 0.08;

int main() {
    double meal = 0;
    int percentage = 0;
    int people = 0;
    std::cout << "Price of the meal: ";
    std::cin >> meal;
    std::cout << "Tip percentage: ";
    std::cin >> percentage;
    std::cout << "Number of people: ";
    std::cin >> people;

    if (meal < 0 || percentage < 0 || people < 1) {
        std::cout << "That is not a valid bill\n";
        return 0;
    }

    double tax = meal * TAX_RATE;
    double tip = meal * percentage / 100;
    double total = meal + tax + tip;
    std::cout << std::fixed << std::setprecision(2);
    std::cout << "Tax: $" << tax << "\n";
    std::cout << "Tip: $" << tip << "\n";
    std::cout << "Total: $" << total << "\n";
    std::cout << "Each person pays: $" << total / people << "\n";
}
