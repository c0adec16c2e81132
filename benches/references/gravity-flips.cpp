// 0-1 breadth-first search over the cell and the direction of gravity.
#include <array>
#include <climits>
#include <deque>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int rows, cols;
    cin >> rows >> cols;
    vector<string> world(rows);
    for (auto& row : world) cin >> row;
    vector<int> dist(2 * rows * cols, INT_MAX);
    deque<array<int, 4>> todo;
    auto visit = [&](int r, int c, int up, int flips, bool flipped) {
        if (c < 0 || c >= cols || world[r][c] == '#') return;
        int& known = dist[(r * cols + c) * 2 + up];
        if (known <= flips) return;
        known = flips;
        if (flipped) todo.push_back({r, c, up, flips});
        else todo.push_front({r, c, up, flips});
    };
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (world[r][c] == 'C') visit(r, c, 0, 0, false);
    while (!todo.empty()) {
        auto [r, c, up, flips] = todo.front();
        todo.pop_front();
        if (flips > dist[(r * cols + c) * 2 + up]) continue;
        if (world[r][c] == 'D') {
            cout << flips << '\n';
            return 0;
        }
        int under = up ? r - 1 : r + 1;
        if (under < 0 || under >= rows) continue;
        if (world[under][c] != '#') {
            visit(under, c, up, flips, false);
        } else {
            visit(r, c - 1, up, flips, false);
            visit(r, c + 1, up, flips, false);
            visit(r, c, !up, flips + 1, true);
        }
    }
    cout << "-1\n";
}
