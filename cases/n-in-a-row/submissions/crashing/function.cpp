// A sample hand-in, written for casegrade. Its copy constructor is shallow, so cells are freed twice.
#include "function.h"

#include <algorithm>
#include <ostream>

Board::Board(int rows, int columns, int line, char first, char second)
    : rows(rows), columns(columns), line(line), toMove(first), waiting(second),
      cells(acquireCells(rows * columns)) {
    std::fill_n(cells, rows * columns, '.');
}

Board::Board(const Board& other) = default;

Board& Board::operator=(const Board& other) {
    const int count = other.rows * other.columns;
    char* copy = acquireCells(count);
    std::copy_n(other.cells, count, copy);
    releaseCells(cells);
    cells = copy;
    rows = other.rows;
    columns = other.columns;
    line = other.line;
    toMove = other.toMove;
    waiting = other.waiting;
    return *this;
}

Board::~Board() {
    releaseCells(cells);
}

char Board::at(int row, int column) const {
    if (row < 0 || row >= rows || column < 0 || column >= columns) {
        return '.';
    }
    return cells[row * columns + column];
}

Board& Board::operator+=(const std::string& move) {
    const Cell cell = target(move);
    cells[cell.row * columns + cell.column] = toMove;
    std::swap(toMove, waiting);
    return *this;
}

bool Board::hasLine() const {
    const Cell steps[] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const char symbol = at(row, column);
            if (symbol == '.') {
                continue;
            }
            for (const Cell& step : steps) {
                int length = 1;
                while (at(row + length * step.row, column + length * step.column) == symbol) {
                    ++length;
                }
                if (length >= line) {
                    return true;
                }
            }
        }
    }
    return false;
}

std::ostream& operator<<(std::ostream& out, const Board& board) {
    for (int row = 0; row < board.rows; ++row) {
        for (int column = 0; column < board.columns; ++column) {
            out << board.at(row, column);
        }
        out << '\n';
    }
    return out;
}

TicTacToe::TicTacToe() : Board(3, 3, 3, 'O', 'X') {}

Board* TicTacToe::clone() const {
    return new TicTacToe(*this);
}

Cell TicTacToe::target(const std::string& move) const {
    return {move[0] - '0', move[2] - '0'};
}

ConnectFour::ConnectFour() : Board(6, 7, 4, 'W', 'B') {}

Board* ConnectFour::clone() const {
    return new ConnectFour(*this);
}

Cell ConnectFour::target(const std::string& move) const {
    const int column = move[1] - '0';
    int row = rows - 1;
    while (at(row, column) != '.') {
        --row;
    }
    return {row, column};
}
