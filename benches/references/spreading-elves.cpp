// Round-by-round simulation on a fixed array, with a count of the proposals for each cell.
#include <iostream>
#include <string>
#include <utility>
#include <vector>

const int N = 1024;
char g[N][N], want[N][N];

int main() {
    std::vector<std::pair<int, int>> e;
    std::string s;
    for (int r = 0; std::cin >> s; r++)
        for (int c = 0; c < (int)s.size(); c++)
            if (s[c] == '#') {
                e.push_back({r + 400, c + 400});
                g[r + 400][c + 400] = 1;
            }
    int dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, -1, 1};
    for (int t = 0;; t++) {
        auto plan = e;
        for (size_t i = 0; i < e.size(); i++) {
            auto [r, c] = e[i];
            int near = -1;
            for (int a = -1; a <= 1; a++)
                for (int b = -1; b <= 1; b++) near += g[r + a][c + b];
            if (near)
                for (int k = 0; k < 4; k++) {
                    int d = (t + k) % 4, y = r + dr[d], x = c + dc[d];
                    if (!g[y][x] && !g[y + dc[d]][x + dr[d]] && !g[y - dc[d]][x - dr[d]]) {
                        plan[i] = {y, x};
                        break;
                    }
                }
            want[plan[i].first][plan[i].second]++;
        }
        bool moved = false;
        for (size_t i = 0; i < e.size(); i++)
            if (plan[i] != e[i] && want[plan[i].first][plan[i].second] == 1) {
                g[e[i].first][e[i].second] = 0;
                e[i] = plan[i];
                g[e[i].first][e[i].second] = 1;
                moved = true;
            }
        for (auto [r, c] : plan) want[r][c] = 0;
        if (!moved) {
            std::cout << t + 1 << "\n";
            return 0;
        }
    }
}
