#include <cstdio>

int main() {
    int items = 0;
    double price = 0;
    std::printf("How many items? ");
    std::scanf("%d", &items);
    std::printf("Price of one? ");
    std::scanf("%lf", &price);
    if (items <= 0 || price <= 0) {
        std::printf("Error: both numbers must be above 0\n");
        return 0;
    }
    double total = items * price;
    std::printf("Total: %.2f\n", total);
    std::printf("Order: %s\n", total < 20 ? "small" : total < 100 ? "medium" : "large");
}
