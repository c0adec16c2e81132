// One breadth-first search times the bees, then a binary search on the delay runs one for the bear.
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n, S, mr = 0, mc = 0;
    std::cin >> n >> S;
    const int INF = 1e9;
    std::vector<std::string> g(n);
    std::vector<std::vector<int>> bee(n, std::vector<int>(n, INF));
    std::queue<std::pair<int, int>> q;
    for (int r = 0; r < n; r++) {
        std::cin >> g[r];
        for (int c = 0; c < n; c++) {
            if (g[r][c] == 'H') {
                bee[r][c] = 0;
                q.push({r, c});
            }
            if (g[r][c] == 'M') mr = r, mc = c;
        }
    }
    auto open = [&](int y, int x) { return y >= 0 && y < n && x >= 0 && x < n && g[y][x] != 'T'; };
    while (!q.empty()) {
        auto [r, c] = q.front();
        q.pop();
        for (int d = 0; d < 4; d++) {
            int y = r + dr[d], x = c + dc[d];
            if (open(y, x) && g[y][x] != 'D' && bee[y][x] == INF) {
                bee[y][x] = bee[r][c] + 1;
                q.push({y, x});
            }
        }
    }
    auto escapes = [&](int delay) {
        std::vector<std::vector<int>> t(n, std::vector<int>(n, -1));
        std::queue<std::pair<int, int>> q;
        q.push({mr, mc});
        t[mr][mc] = 0;
        while (!q.empty()) {
            auto [r, c] = q.front();
            q.pop();
            if (g[r][c] == 'D') return true;
            for (int d = 0; d < 4; d++) {
                int y = r + dr[d], x = c + dc[d];
                if (open(y, x) && t[y][x] < 0 && delay + (t[r][c] + 1) / S < bee[y][x]) {
                    t[y][x] = t[r][c] + 1;
                    q.push({y, x});
                }
            }
        }
        return false;
    };
    int lo = -1, hi = (bee[mr][mc] == INF ? n * n : bee[mr][mc]) - 1;
    while (lo < hi) {
        int mid = (lo + hi + 1) / 2;
        if (escapes(mid))
            lo = mid;
        else
            hi = mid - 1;
    }
    std::printf("%d\n", lo);
}
