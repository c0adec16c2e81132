// Floods each cluster, and names it by the least of its eight turned and mirrored forms.
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

int main() {
    int w, h;
    std::cin >> w >> h;
    std::vector<std::string> g(h);
    for (auto& s : g) std::cin >> s;
    std::map<std::vector<std::pair<int, int>>, char> names;
    for (int i = 0; i < h; i++)
        for (int j = 0; j < w; j++)
            if (g[i][j] == '1') {
                std::vector<std::pair<int, int>> v{{i, j}}, best;
                g[i][j] = '?';
                for (size_t k = 0; k < v.size(); k++) {
                    auto [r, c] = v[k];
                    for (int y = r - 1; y <= r + 1; y++)
                        for (int x = c - 1; x <= c + 1; x++)
                            if (y >= 0 && x >= 0 && y < h && x < w && g[y][x] == '1')
                                g[y][x] = '?', v.push_back({y, x});
                }
                for (int t = 0; t < 8; t++) {
                    auto u = v;
                    for (auto& [r, c] : u) {
                        if (t & 1) r = -r;
                        if (t & 2) c = -c;
                        if (t & 4) std::swap(r, c);
                    }
                    std::sort(u.begin(), u.end());
                    auto o = u[0];
                    for (auto& [r, c] : u) r -= o.first, c -= o.second;
                    if (!t || u < best) best = u;
                }
                char name = names.emplace(best, 'a' + names.size() % 26).first->second;
                for (auto [r, c] : v) g[r][c] = name;
            }
    for (auto& s : g) std::cout << s << "\n";
}
