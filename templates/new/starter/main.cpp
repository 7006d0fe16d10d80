#include <iostream>

int main() {
    // Read the numbers, and print their sum.
}
