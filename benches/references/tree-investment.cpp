// Keeps a list of ages for each cell, sorted every year.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    int n, m, k;
    std::scanf("%d %d %d", &n, &m, &k);
    std::vector<std::vector<int>> a(n, std::vector<int>(n)), food(n, std::vector<int>(n, 5));
    std::vector<std::vector<std::vector<int>>> t(n, std::vector<std::vector<int>>(n));
    for (auto& row : a)
        for (int& x : row) std::scanf("%d", &x);
    while (m--) {
        int r, c, z;
        std::scanf("%d %d %d", &r, &c, &z);
        t[r - 1][c - 1].push_back(z);
    }
    while (k--) {
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++) {
                auto& v = t[r][c];
                std::sort(v.begin(), v.end());
                int alive = 0, compost = 0;
                for (int age : v)
                    if (food[r][c] >= age) {
                        food[r][c] -= age;
                        v[alive++] = age + 1;
                    } else
                        compost += age / 2;
                v.resize(alive);
                food[r][c] += compost;
            }
        for (int r = 0; r < n; r++)
            for (int c = 0; c < n; c++) {
                for (int age : t[r][c])
                    if (age % 5 == 0)
                        for (int y = r - 1; y <= r + 1; y++)
                            for (int x = c - 1; x <= c + 1; x++)
                                if ((y != r || x != c) && y >= 0 && y < n && x >= 0 && x < n)
                                    t[y][x].push_back(1);
                food[r][c] += a[r][c];
            }
    }
    long total = 0;
    for (auto& row : t)
        for (auto& v : row) total += v.size();
    std::printf("%ld\n", total);
}
