// The declarations for "N in a row". Define them in function.cpp, and leave this file as it is.
#ifndef FUNCTION_H
#define FUNCTION_H

#include <iosfwd>
#include <string>

// Defined by the driver. A board gets its cells from acquireCells, which does not fill them in,
// and gives them back, once, with releaseCells.
char* acquireCells(int count);
void releaseCells(char* cells);

struct Cell {
    int row;
    int column;
};

class Board {
public:
    // An empty board on which `line` in a row wins and `first` moves before `second`.
    Board(int rows, int columns, int line, char first, char second);
    // A copy has cells of its own. Assigning a board to itself changes nothing.
    Board(const Board& other);
    Board& operator=(const Board& other);
    virtual ~Board();

    // A copy made with `new`, of the same subclass as this board.
    virtual Board* clone() const = 0;

    // Plays a move, such as "1/2" or "c3", for the player whose turn it is.
    Board& operator+=(const std::string& move);
    // Whether either player has a winning line.
    bool hasLine() const;

    // Each row from the top, with a newline after it.
    friend std::ostream& operator<<(std::ostream& out, const Board& board);

protected:
    // The cell that a move takes.
    virtual Cell target(const std::string& move) const = 0;
    // The symbol in a cell, or '.' for one that is empty or off the board.
    char at(int row, int column) const;

    int rows;
    int columns;
    int line;
    char toMove;
    char waiting;
    char* cells;  // rows * columns of them, row by row
};

class TicTacToe : public Board {
public:
    TicTacToe();
    Board* clone() const override;

protected:
    Cell target(const std::string& move) const override;
};

class ConnectFour : public Board {
public:
    ConnectFour();
    Board* clone() const override;

protected:
    Cell target(const std::string& move) const override;
};

#endif
