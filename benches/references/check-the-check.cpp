// Looks outwards from each king for a pawn, a knight or a sliding piece.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

std::string g[8];

char at(int r, int c) { return r < 0 || c < 0 || r > 7 || c > 7 ? 0 : g[r][c]; }

bool checked(char king, const char* e, int up) {
    for (int r = 0; r < 8; r++)
        for (int c = 0; c < 8; c++)
            if (g[r][c] == king) {
                if (at(r + up, c - 1) == e[0] || at(r + up, c + 1) == e[0]) return true;
                for (int a = -2; a <= 2; a++)
                    for (int b = -2; b <= 2; b++) {
                        if (std::abs(a * b) == 2 && at(r + a, c + b) == e[1]) return true;
                        if (std::max(std::abs(a), std::abs(b)) != 1) continue;
                        int y = r + a, x = c + b;
                        while (at(y, x) == '.') y += a, x += b;
                        if (at(y, x) == e[4] || at(y, x) == e[a && b ? 2 : 3]) return true;
                    }
            }
    return false;
}

int main() {
    std::ios::sync_with_stdio(false);
    for (int t = 1;; t++) {
        for (auto& s : g)
            if (!(std::cin >> s)) return 0;
        std::printf("Game #%d: %s king is in check.\n", t,
                    checked('K', "pnbrq", -1)  ? "white"
                    : checked('k', "PNBRQ", 1) ? "black"
                                               : "no");
    }
}
