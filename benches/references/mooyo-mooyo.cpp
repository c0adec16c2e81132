// Each round flood-fills every region, clears the large ones and packs the columns down.
#include <cstddef>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    int n, m, k;
    std::cin >> n >> m >> k;
    std::vector<std::string> g(n);
    for (auto& s : g) std::cin >> s;
    for (bool popped = true; popped;) {
        popped = false;
        std::vector<std::vector<char>> seen(n, std::vector<char>(m));
        std::vector<std::pair<int, int>> q;
        for (int r = 0; r < n; r++)
            for (int c = 0; c < m; c++)
                if (g[r][c] != '0' && !seen[r][c]) {
                    q = {{r, c}};
                    seen[r][c] = 1;
                    for (std::size_t i = 0; i < q.size(); i++)
                        for (int d = 0; d < 4; d++) {
                            int y = q[i].first + dr[d], x = q[i].second + dc[d];
                            if (y >= 0 && y < n && x >= 0 && x < m && !seen[y][x] && g[y][x] == g[r][c]) {
                                seen[y][x] = 1;
                                q.push_back({y, x});
                            }
                        }
                    if ((int)q.size() >= k) {
                        popped = true;
                        for (auto [y, x] : q) g[y][x] = '0';
                    }
                }
        for (int c = 0; c < m; c++)
            for (int r = n - 1, to = n - 1; r >= 0; r--)
                if (g[r][c] != '0') std::swap(g[r][c], g[to--][c]);
    }
    for (auto& s : g) std::cout << s << "\n";
}
