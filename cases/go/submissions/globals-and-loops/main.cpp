// A sample hand-in, written for casegrade. Its answers are right, but it keeps its state in global
// variables and uses loops where recursion is asked for.
#include <fstream>
#include <iostream>
using namespace std;

char board[11][11];  // with a margin all round
int stones = 1;
int liberties = 0;

bool touches(int r, int c, char mark) {
    return board[r - 1][c] == mark || board[r + 1][c] == mark || board[r][c - 1] == mark ||
           board[r][c + 1] == mark;
}

int main() {
    ifstream in("go.txt");
    for (int r = 1; r <= 9; r++)
        for (int c = 1; c <= 9; c++) in >> board[r][c];

    int row, col;
    cout << "Row and column? ";
    cin >> row >> col;
    char colour = board[row + 1][col + 1];
    if (colour == '-') {
        cout << "Error: that point is empty" << endl;
        return 0;
    }

    char mark = colour - 'a' + 'A';
    board[row + 1][col + 1] = mark;
    for (int pass = 0; pass < 81; pass++)
        for (int r = 1; r <= 9; r++)
            for (int c = 1; c <= 9; c++) {
                if (!touches(r, c, mark)) continue;
                if (board[r][c] == colour) board[r][c] = mark, stones++;
                if (board[r][c] == '-') board[r][c] = '*', liberties++;
            }

    cout << endl;
    for (int r = 1; r <= 9; r++) {
        for (int c = 1; c <= 9; c++) cout << board[r][c] << ' ';
        cout << endl;
    }
    cout << "Size of group = " << stones << endl << "Number of liberties = " << liberties << endl;
}
