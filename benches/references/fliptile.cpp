// Tries every first row of flips; each later row is then forced.
#include <iostream>
#include <vector>

int main() {
    int m, n;
    std::cin >> m >> n;
    std::vector<std::vector<int>> g(m + 2, std::vector<int>(n + 2)), f = g, answer;
    for (int r = 1; r <= m; r++)
        for (int c = 1; c <= n; c++) std::cin >> g[r][c];
    auto black = [&](int r, int c) {
        return (g[r][c] + f[r][c] + f[r - 1][c] + f[r][c - 1] + f[r][c + 1]) % 2;
    };
    int fewest = 1e9;
    for (int top = 0; top < 1 << n; top++) {
        int flips = 0;
        for (int c = 1; c <= n; c++) flips += f[1][c] = top >> (n - c) & 1;
        for (int r = 2; r <= m; r++)
            for (int c = 1; c <= n; c++) flips += f[r][c] = black(r - 1, c);
        bool white = true;
        for (int c = 1; c <= n && white; c++) white = !black(m, c);
        if (white && flips < fewest) {
            fewest = flips;
            answer = f;
        }
    }
    if (answer.empty()) {
        std::cout << "IMPOSSIBLE\n";
        return 0;
    }
    for (int r = 1; r <= m; r++)
        for (int c = 1; c <= n; c++) std::cout << answer[r][c] << (c < n ? " " : "\n");
}
