// Each hour, floods the outside air and melts the cheese that it touches on two sides.
#include <iostream>
#include <queue>
#include <utility>
#include <vector>

int main() {
    int n, m, left = 0, hours = 0;
    std::cin >> n >> m;
    std::vector<std::vector<int>> g(n, std::vector<int>(m));
    for (auto& row : g)
        for (int& x : row) {
            std::cin >> x;
            left += x;
        }
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    for (; left > 0; hours++) {
        std::vector<std::vector<int>> touched(n, std::vector<int>(m));
        std::queue<std::pair<int, int>> q;
        q.push({0, 0});
        touched[0][0] = 1;
        while (!q.empty()) {
            auto [r, c] = q.front();
            q.pop();
            for (int d = 0; d < 4; d++) {
                int a = r + dr[d], b = c + dc[d];
                if (a < 0 || b < 0 || a >= n || b >= m) continue;
                if (touched[a][b]++ == 0 && !g[a][b]) q.push({a, b});
            }
        }
        for (int r = 0; r < n; r++)
            for (int c = 0; c < m; c++)
                if (g[r][c] && touched[r][c] >= 2) {
                    g[r][c] = 0;
                    left--;
                }
    }
    std::cout << hours << "\n";
}
