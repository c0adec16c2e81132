// Longest rising path, by depth-first search with a memo.
#include <algorithm>
#include <iostream>
#include <vector>

int n;
std::vector<std::vector<int>> g, memo;
const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};

int meals(int r, int c) {
    if (memo[r][c]) return memo[r][c];
    int best = 0;
    for (int d = 0; d < 4; d++) {
        int a = r + dr[d], b = c + dc[d];
        if (a >= 0 && b >= 0 && a < n && b < n && g[a][b] > g[r][c]) best = std::max(best, meals(a, b));
    }
    return memo[r][c] = best + 1;
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin >> n;
    g = memo = std::vector<std::vector<int>>(n, std::vector<int>(n));
    for (auto& row : g)
        for (int& x : row) std::cin >> x;
    int best = 0;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) best = std::max(best, meals(r, c));
    std::cout << best << "\n";
}
