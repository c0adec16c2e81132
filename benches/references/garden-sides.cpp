// Floods each region with a stack, and counts a side at its last piece of fence.
#include <cstdio>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int main() {
    std::ios::sync_with_stdio(false);
    std::vector<std::string> g;
    for (std::string s; std::cin >> s;) g.push_back(s);
    int n = g.size(), m = g[0].size();
    std::vector<char> seen(n * m);
    long a = 0, b = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            if (!seen[i * m + j]) {
                auto in = [&](int r, int c) { return r >= 0 && c >= 0 && r < n && c < m && g[r][c] == g[i][j]; };
                std::vector<std::pair<int, int>> st{{i, j}};
                seen[i * m + j] = 1;
                long area = 0, per = 0, sides = 0;
                while (!st.empty()) {
                    auto [r, c] = st.back();
                    st.pop_back();
                    area++;
                    for (int d = 0; d < 4; d++) {
                        int y = r + dr[d], x = c + dc[d], e = (d + 1) % 4;
                        if (in(y, x)) {
                            if (!seen[y * m + x]) seen[y * m + x] = 1, st.push_back({y, x});
                        } else per++, sides += !in(r + dr[e], c + dc[e]) || in(y + dr[e], x + dc[e]);
                    }
                }
                a += area * per;
                b += area * sides;
            }
    std::printf("%ld\n%ld\n", a, b);
}
