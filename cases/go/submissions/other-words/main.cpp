// A sample hand-in, written for casegrade. It is right, in its own words and layout.
#include <fstream>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Tally {
    int stones = 0;
    int liberties = 0;
};

void explore(vector<string>& grid, int r, int c, char colour, Tally& tally) {
    if (r < 0 || r > 8 || c < 0 || c > 8) return;
    if (grid[r][c] == '-') {
        grid[r][c] = '*';
        tally.liberties++;
    } else if (grid[r][c] == colour) {
        grid[r][c] = colour == 'b' ? 'B' : 'W';
        tally.stones++;
        explore(grid, r, c + 1, colour, tally);
        explore(grid, r + 1, c, colour, tally);
        explore(grid, r, c - 1, colour, tally);
        explore(grid, r - 1, c, colour, tally);
    }
}

void show(const vector<string>& grid) {
    cout << "    0 1 2 3 4 5 6 7 8" << endl << "  ---------------------" << endl;
    for (int r = 0; r < 9; r++) {
        cout << r << " | ";
        for (char cell : grid[r]) cout << cell << " ";
        cout << "|" << endl;
    }
}

int main() {
    vector<string> grid(9, string(9, ' '));
    ifstream in("go.txt");
    for (string& line : grid)
        for (char& cell : line) in >> cell;
    show(grid);

    int r, c;
    cout << "Pick a row (0-8) and a column (0-8): ";
    cin >> r >> c;
    if (grid[r][c] == '-') {
        cout << "Sorry, there is no stone there." << endl;
        return 1;
    }

    Tally tally;
    explore(grid, r, c, grid[r][c], tally);
    cout << endl;
    show(grid);
    cout << "That group has " << tally.stones << " stones and " << tally.liberties << " liberties." << endl;
}
