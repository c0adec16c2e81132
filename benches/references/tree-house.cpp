// Looks in all four directions from every tree.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    std::vector<std::string> g;
    for (std::string s; std::cin >> s;) g.push_back(s);
    int R = g.size(), C = g[0].size(), seen = 0, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    long long best = 0;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++) {
            bool visible = false;
            long long score = 1;
            for (int d = 0; d < 4; d++) {
                int n = 0;
                bool blocked = false;
                for (int y = r + dr[d], x = c + dc[d]; y >= 0 && y < R && x >= 0 && x < C; y += dr[d], x += dc[d]) {
                    n++;
                    if (g[y][x] >= g[r][c]) {
                        blocked = true;
                        break;
                    }
                }
                visible |= !blocked;
                score *= n;
            }
            seen += visible;
            best = std::max(best, score);
        }
    std::cout << seen << "\n" << best << "\n";
}
