// A sample hand-in, written for casegrade. It does not compile: a `const` is missing.
#include "function.h"

bool Board::hasLine() {
    return false;
}
