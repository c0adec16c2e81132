// Breadth-first search over pairs of positions.
#include <array>
#include <cstdio>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n;
    std::cin >> n;
    std::vector<std::string> g(n);
    std::vector<int> p;
    for (int i = 0; i < n; i++) {
        std::cin >> g[i];
        for (int j = 0; j < n; j++)
            if (g[i][j] == 'P') p.push_back(i), p.push_back(j);
    }
    std::vector<int> D(n * n * n * n, -1);
    auto at = [&](std::array<int, 4> s) -> int& { return D[((s[0] * n + s[1]) * n + s[2]) * n + s[3]]; };
    std::queue<std::array<int, 4>> q;
    q.push({p[0], p[1], p[2], p[3]});
    at(q.front()) = 0;
    while (!q.empty()) {
        auto s = q.front();
        q.pop();
        if (s[0] == s[2] && s[1] == s[3]) return std::printf("%d\n", at(s)), 0;
        for (int d = 0; d < 4; d++) {
            auto t = s;
            for (int i : {0, 2}) {
                int y = s[i] + dr[d], x = s[i + 1] + dc[d];
                if (y >= 0 && x >= 0 && y < n && x < n && g[y][x] != '#') t[i] = y, t[i + 1] = x;
            }
            if (at(t) < 0) at(t) = at(s) + 1, q.push(t);
        }
    }
    std::puts("-1");
}
