// Sweeps each row from the left and from the right, and keeps the better of the two.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int n, m;
    std::cin >> n >> m;
    const int low = -1e9;
    std::vector<int> best(m + 2, low), row(m + 2), fromLeft = best, fromRight = best;
    best[1] = 0;
    for (int r = 0; r < n; r++) {
        for (int c = 1; c <= m; c++) std::cin >> row[c];
        for (int c = 1; c <= m; c++) fromLeft[c] = std::max(fromLeft[c - 1], best[c]) + row[c];
        for (int c = m; c >= 1; c--) fromRight[c] = std::max(fromRight[c + 1], best[c]) + row[c];
        for (int c = 1; c <= m; c++) best[c] = std::max(fromLeft[c], fromRight[c]);
    }
    std::cout << best[m] << "\n";
}
