// Marks a Go group and its liberties. The statement has the rules.
#include <fstream>
#include <iostream>

const int SIZE = 9;

int main() {
    char board[SIZE][SIZE];
    std::ifstream file("go.txt");
    // TODO: read the board, then a row and a column.
    // TODO: mark the group and its liberties, each with a recursive function.
    // TODO: print the board and both numbers.
}
