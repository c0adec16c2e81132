// Stores the second at which each bomb goes off, and plays every second.
#include <iostream>
#include <vector>

int main() {
    std::ios::sync_with_stdio(false);
    int rows, cols, n;
    std::cin >> rows >> cols >> n;
    std::vector<std::vector<int>> due(rows + 2, std::vector<int>(cols + 2));
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) {
            char x;
            std::cin >> x;
            if (x == 'O') due[r][c] = 3;
        }
    for (int t = 2; t <= n; t++) {
        auto old = due;
        for (int r = 1; r <= rows; r++)
            for (int c = 1; c <= cols; c++) {
                if (t % 2 == 0) {
                    if (!old[r][c]) due[r][c] = t + 3;
                } else if (old[r][c] == t) {
                    due[r][c] = due[r - 1][c] = due[r + 1][c] = due[r][c - 1] = due[r][c + 1] = 0;
                }
            }
    }
    for (int r = 1; r <= rows; r++) {
        for (int c = 1; c <= cols; c++) std::cout << (due[r][c] ? 'O' : '.');
        std::cout << "\n";
    }
}
