// Right, in sentences, with the input echoed and the error on standard error.
#include <cstdio>

int main() {
    double meal;
    int percent, diners;
    printf("=== Bill Splitter 2.0 ===\nEnter the meal, the tip (0-100) and how many are paying: ");
    if (scanf("%lf %d %d", &meal, &percent, &diners) != 3 || meal < 0 || percent < 0 || diners < 1) {
        fprintf(stderr, "Sorry, I can't split that.\n");
        return 1;
    }
    double tax = meal * 0.08, tip = meal * percent / 100, total = meal + tax + tip;
    printf("\nYour meal cost $%.2f.\n", meal);
    printf("A %d%% tip is $%.2f and the sales tax (8%%) is $%.2f.\n", percent, tip, tax);
    printf("The total with tax and tip comes to %.3f dollars.\n", total);
    printf("Split %d ways, that is $%.2f each.\n", diners, total / diners);
}
