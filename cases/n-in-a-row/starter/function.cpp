// Fill in each body, and hand in this file alone. function.h says what each function must do.
#include "function.h"

#include <ostream>

Board::Board(int rows, int columns, int line, char first, char second)
    : rows(rows), columns(columns), line(line), toMove(first), waiting(second), cells(nullptr) {
    // TODO: acquire the cells, and make them empty.
}

Board::Board(const Board& other) : Board(other.rows, other.columns, other.line, '?', '?') {
    // TODO: copy whose turn it is, and every cell.
}

Board& Board::operator=(const Board& other) {
    // TODO: `other` may be this very board.
    return *this;
}

Board::~Board() {
    // TODO
}

char Board::at(int row, int column) const {
    return '.';  // TODO
}

Board& Board::operator+=(const std::string& move) {
    // TODO
    return *this;
}

bool Board::hasLine() const {
    return false;  // TODO
}

std::ostream& operator<<(std::ostream& out, const Board& board) {
    // TODO
    return out;
}

TicTacToe::TicTacToe() : Board(0, 0, 0, '?', '?') {}  // TODO

Board* TicTacToe::clone() const {
    return new TicTacToe();  // TODO
}

Cell TicTacToe::target(const std::string& move) const {
    return {0, 0};  // TODO
}

ConnectFour::ConnectFour() : Board(0, 0, 0, '?', '?') {}  // TODO

Board* ConnectFour::clone() const {
    return new ConnectFour();  // TODO
}

Cell ConnectFour::target(const std::string& move) const {
    return {0, 0};  // TODO
}
