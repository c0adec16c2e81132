// Depth-first search over every path, with a table of the letters used.
#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
int R, C;
std::vector<std::string> g;
bool used[64];

int go(int r, int c) {
    used[g[r][c] - 'A'] = true;
    int best = 0;
    for (int d = 0; d < 4; d++) {
        int y = r + dr[d], x = c + dc[d];
        if (y >= 0 && y < R && x >= 0 && x < C && !used[g[y][x] - 'A']) best = std::max(best, go(y, x));
    }
    used[g[r][c] - 'A'] = false;
    return best + 1;
}

int main() {
    std::cin >> R >> C;
    g.resize(R);
    for (auto& s : g) std::cin >> s;
    std::printf("%d\n", go(0, 0));
}
