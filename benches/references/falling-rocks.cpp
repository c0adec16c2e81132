// Drops the rocks one at a time into an array of rows, with no search for a cycle.
#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

int main() {
    int n;
    std::string jets;
    std::cin >> n >> jets;
    std::vector<std::vector<std::pair<int, int>>> shapes = {{{0, 0}, {0, 1}, {0, 2}, {0, 3}},
                                                            {{0, 1}, {1, 0}, {1, 1}, {1, 2}, {2, 1}},
                                                            {{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}},
                                                            {{0, 0}, {1, 0}, {2, 0}, {3, 0}},
                                                            {{0, 0}, {0, 1}, {1, 0}, {1, 1}}};
    std::vector<std::array<char, 7>> g(4 * n + 8);
    int h = 0;
    size_t j = 0;
    for (int i = 0; i < n; i++) {
        auto& s = shapes[i % 5];
        auto fits = [&](int y, int x) {
            for (auto [a, b] : s)
                if (y + a < 0 || x + b < 0 || x + b > 6 || g[y + a][x + b]) return false;
            return true;
        };
        int y = h + 3, x = 2;
        while (true) {
            int d = jets[j] == '<' ? -1 : 1;
            j = (j + 1) % jets.size();
            if (fits(y, x + d)) x += d;
            if (!fits(y - 1, x)) break;
            y--;
        }
        for (auto [a, b] : s) {
            g[y + a][x + b] = 1;
            h = std::max(h, y + a + 1);
        }
    }
    std::cout << h << "\n";
}
