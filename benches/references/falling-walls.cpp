// Breadth-first search over (cell, rows fallen); walls are looked up in the first picture.
#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int n;
    std::cin >> n;
    std::vector<std::string> g(n);
    for (auto& s : g) std::cin >> s;
    auto wall = [&](int r, int c, int f) { return r >= f && g[r - f][c] == '#'; };
    std::vector<char> seen((size_t)(n + 1) * n * n);
    std::queue<std::array<int, 3>> q;
    q.push({n - 1, 0, 0});
    while (!q.empty()) {
        auto [r, c, t] = q.front();
        q.pop();
        if (r == 0 && c == n - 1) return std::printf("%d\n", t), 0;
        int f = std::min(t + 1, n);
        for (int y = r - 1; y <= r + 1; y++)
            for (int x = c - 1; x <= c + 1; x++) {
                if (y < 0 || x < 0 || y >= n || x >= n || wall(y, x, t) || wall(y, x, f)) continue;
                char& s = seen[((size_t)f * n + y) * n + x];
                if (!s) s = 1, q.push({y, x, t + 1});
            }
    }
    std::puts("-1");
}
