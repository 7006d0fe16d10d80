#include <iostream>

int main() {
    // Read the order, and print its total and its size.
}
