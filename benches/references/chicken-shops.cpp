// Tries every choice of m shops, and sums each house's distance to the nearest.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <utility>
#include <vector>

std::vector<std::pair<int, int>> houses, shops, kept;
int best = 1e9;

void pick(size_t from, int left) {
    if (left == 0) {
        int sum = 0;
        for (auto [r, c] : houses) {
            int nearest = 1e9;
            for (auto [a, b] : kept) nearest = std::min(nearest, std::abs(r - a) + std::abs(c - b));
            sum += nearest;
        }
        best = std::min(best, sum);
        return;
    }
    for (size_t i = from; i < shops.size(); i++) {
        kept.push_back(shops[i]);
        pick(i + 1, left - 1);
        kept.pop_back();
    }
}

int main() {
    int n, m;
    std::cin >> n >> m;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int x;
            std::cin >> x;
            if (x == 1) houses.push_back({r, c});
            if (x == 2) shops.push_back({r, c});
        }
    pick(0, m);
    std::cout << best << "\n";
}
