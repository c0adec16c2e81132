// Numbers the empty components by flooding, then adds the sizes of those around each wall.
#include <iostream>
#include <queue>
#include <set>
#include <string>
#include <utility>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int R, C, dr[] = {-1, 1, 0, 0}, dc[] = {0, 0, 1, -1};
    std::cin >> R >> C;
    std::vector<std::string> g(R);
    for (auto& s : g) std::cin >> s;
    std::vector<std::vector<int>> id(R, std::vector<int>(C, -1));
    std::vector<int> sz;
    auto open = [&](int y, int x) { return y >= 0 && y < R && x >= 0 && x < C && g[y][x] == '.'; };
    std::queue<std::pair<int, int>> q;
    for (int r = 0; r < R; r++)
        for (int c = 0; c < C; c++)
            if (open(r, c) && id[r][c] < 0) {
                id[r][c] = sz.size();
                sz.push_back(0);
                q.push({r, c});
                while (!q.empty()) {
                    auto [i, j] = q.front();
                    q.pop();
                    sz.back()++;
                    for (int d = 0; d < 4; d++) {
                        int y = i + dr[d], x = j + dc[d];
                        if (open(y, x) && id[y][x] < 0) {
                            id[y][x] = id[r][c];
                            q.push({y, x});
                        }
                    }
                }
            }
    for (int r = 0; r < R; r++) {
        for (int c = 0; c < C; c++)
            if (g[r][c] == '*') {
                std::set<int> s;
                for (int d = 0; d < 4; d++)
                    if (open(r + dr[d], c + dc[d])) s.insert(id[r + dr[d]][c + dc[d]]);
                int t = 1;
                for (int i : s) t += sz[i];
                g[r][c] = '0' + t % 10;
            }
        std::cout << g[r] << "\n";
    }
}
