// The driver for "N in a row". It is compiled with your function.cpp; do not hand it in.
#include <cstdlib>
#include <iostream>
#include <memory>
#include <set>
#include <sstream>
#include <string>

#include "function.h"

namespace {

std::set<char*>& cellsInUse() {
    static std::set<char*> inUse;
    return inUse;
}

// Every move is made on a new copy of the board. The game's progress therefore passes through
// clone, the copy constructor, assignment and the destructor at each turn.
template <class Game>
void replay(int round, std::istream& moves, const Game& empty) {
    Game game(empty);
    std::string winner = "Tie";
    for (std::string word; moves >> word;) {
        const std::size_t colon = word.find(':');
        const std::unique_ptr<Board> next(game.clone());
        const bool won = (*next += word.substr(colon + 1)).hasLine();
        Board& current = game;
        current = (current = *next);  // the outer one assigns the board to itself
        if (won) {
            winner = word.substr(0, colon);
            break;
        }
    }
    std::cout << "Round #" << round << ": " << winner << '\n' << game << '\n';
}

void replayAll() {
    const TicTacToe ticTacToe;
    const ConnectFour connectFour;
    int rounds = 0;
    std::cin >> rounds;
    for (int round = 1; round <= rounds; ++round) {
        std::string game, rest;
        std::cin >> game;
        std::getline(std::cin, rest);
        std::istringstream moves(rest);
        if (game == "TicTacToe") {
            replay(round, moves, ticTacToe);
        } else {
            replay(round, moves, connectFour);
        }
    }
}

}  // namespace

char* acquireCells(int count) {
    char* cells = new char[count];
    for (int index = 0; index < count; ++index) {
        cells[index] = '?';
    }
    cellsInUse().insert(cells);
    return cells;
}

void releaseCells(char* cells) {
    if (cells != nullptr && cellsInUse().erase(cells) == 0) {
        std::cerr << "The same cells were released twice. Do two boards share them?\n";
        delete[] cells;  // so that a sanitizer can say where
        std::abort();
    }
    delete[] cells;
}

int main() {
    replayAll();
    if (!cellsInUse().empty()) {
        std::cerr << "The cells of " << cellsInUse().size() << " boards were never released.\n";
        return EXIT_FAILURE;
    }
}
