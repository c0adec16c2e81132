// Breadth-first search over cell, last direction and gifts delivered.
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>

int main() {
    int n, m;
    std::cin >> n >> m;
    std::vector<std::string> g(n);
    for (auto& row : g) std::cin >> row;
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    std::vector<char> seen(n * m * 16);
    std::queue<std::array<int, 5>> q;
    char gift = '1';
    for (int r = 0; r < n; r++)
        for (int c = 0; c < m; c++) {
            if (g[r][c] == 'S') q.push({r, c, -1, 0, 0});
            if (g[r][c] == 'C') g[r][c] = gift++;
        }
    while (!q.empty()) {
        auto [r, c, last, mask, t] = q.front();
        q.pop();
        if (mask == 3) {
            std::cout << t << "\n";
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            int a = r + dr[d], b = c + dc[d];
            if (d == last || a < 0 || b < 0 || a >= n || b >= m || g[a][b] == '#') continue;
            int next = mask;
            if (g[a][b] == '1' || g[a][b] == '2') next |= g[a][b] - '0';
            int id = (a * m + b) * 16 + d * 4 + next;
            if (seen[id]) continue;
            seen[id] = 1;
            q.push({a, b, d, next, t + 1});
        }
    }
    std::cout << "-1\n";
}
