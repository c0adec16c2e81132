// 0-1 breadth-first search over cell and direction, where a turn costs one.
#include <array>
#include <climits>
#include <cstdio>
#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int W, H;
    std::cin >> W >> H;
    std::vector<std::string> g(H);
    std::vector<std::pair<int, int>> cows;
    for (int r = 0; r < H; r++) {
        std::cin >> g[r];
        for (int c = 0; c < W; c++)
            if (g[r][c] == 'C') cows.push_back({r, c});
    }
    std::vector<int> dist(H * W * 4, INT_MAX);
    std::deque<std::array<int, 4>> q;
    for (int d = 0; d < 4; d++) {
        q.push_back({0, cows[0].first, cows[0].second, d});
        dist[(cows[0].first * W + cows[0].second) * 4 + d] = 0;
    }
    while (!q.empty()) {
        auto [k, r, c, d] = q.front();
        q.pop_front();
        if (k > dist[(r * W + c) * 4 + d]) continue;
        if (std::make_pair(r, c) == cows[1]) {
            std::printf("%d\n", k);
            return 0;
        }
        for (int t : {0, 1, 3}) {
            int e = (d + t) % 4, y = r + dr[e], x = c + dc[e], w = k + (t != 0);
            if (y < 0 || y >= H || x < 0 || x >= W || g[y][x] == '*' || dist[(y * W + x) * 4 + e] <= w)
                continue;
            dist[(y * W + x) * 4 + e] = w;
            if (t)
                q.push_back({w, y, x, e});
            else
                q.push_front({w, y, x, e});
        }
    }
    std::puts("-1");
}
