// A sample hand-in, written for casegrade. It does not compile: `board` is not passed in.
#include <iostream>

int markGroup(int row, int col) {
    if (row > 8 || board[row][col] != 'b') {
        return 0;
    }
    return 1 + markGroup(row + 1, col);
}

int main() {
    std::cout << markGroup(3, 4) << '\n';
}
