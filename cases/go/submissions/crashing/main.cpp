// A sample hand-in, written for casegrade. It crashes when the group reaches the bottom row,
// since markLiberties forgets that edge.
#include <cctype>
#include <fstream>
#include <iostream>
#include <vector>

const int SIZE = 9;
using Seen = std::vector<std::vector<bool>>;

bool onBoard(int row, int col) {
    return row >= 0 && row < SIZE && col >= 0 && col < SIZE;
}

// Puts the group in upper case, and returns how many stones that changed.
int markGroup(char board[SIZE][SIZE], int row, int col, char colour) {
    if (!onBoard(row, col) || board[row][col] != colour) {
        return 0;
    }
    board[row][col] = static_cast<char>(std::toupper(colour));
    return 1 + markGroup(board, row - 1, col, colour) + markGroup(board, row + 1, col, colour) +
           markGroup(board, row, col - 1, colour) + markGroup(board, row, col + 1, colour);
}

// Walks the marked group, stars the empty points beside it, and returns how many.
int markLiberties(char board[SIZE][SIZE], Seen& seen, int row, int col) {
    if (row < 0 || col < 0 || col >= SIZE || seen.at(row).at(col)) {
        return 0;
    }
    seen[row][col] = true;
    if (board[row][col] == '-') {
        board[row][col] = '*';
        return 1;
    }
    if (!std::isupper(board[row][col])) {
        return 0;
    }
    return markLiberties(board, seen, row - 1, col) + markLiberties(board, seen, row + 1, col) +
           markLiberties(board, seen, row, col - 1) + markLiberties(board, seen, row, col + 1);
}

void readBoard(char board[SIZE][SIZE]) {
    std::ifstream file("go.txt");
    for (int row = 0; row < SIZE; ++row) {
        for (int col = 0; col < SIZE; ++col) {
            file >> board[row][col];
        }
    }
}

void printBoard(const char board[SIZE][SIZE]) {
    std::cout << "Board:\n";
    for (int row = 0; row < SIZE; ++row) {
        for (int col = 0; col < SIZE; ++col) {
            std::cout << (col == 0 ? "" : "  ") << board[row][col];
        }
        std::cout << '\n';
    }
}

int main() {
    char board[SIZE][SIZE];
    readBoard(board);

    int row, col;
    std::cout << "Enter row & col: ";
    std::cin >> row >> col;
    if (board[row][col] == '-') {
        std::cout << "No tile at " << row << ' ' << col << '\n';
        return 0;
    }

    Seen seen(SIZE, std::vector<bool>(SIZE));
    const int stones = markGroup(board, row, col, board[row][col]);
    const int liberties = markLiberties(board, seen, row, col);
    printBoard(board);
    std::cout << "Group size: " << stones << '\n';
    std::cout << "Liberties: " << liberties << '\n';
}
