// Tips on the tax as well.
#include <cstdio>

int main() {
    double meal;
    int percent, people;
    printf("Meal, tip and people? ");
    scanf("%lf %d %d", &meal, &percent, &people);
    if (meal < 0 || percent < 0 || people < 1) {
        printf("Invalid input\n");
        return 0;
    }
    double tax = meal * 0.08;
    double tip = (meal + tax) * percent / 100;
    double total = meal + tax + tip;
    printf("tax %.2f\ntip %.2f\ntotal %.2f\n", tax, tip, total);
    printf("per person %.2f\n", total / people);
}
