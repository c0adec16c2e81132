// Breadth-first search over the log's middle cell and whether it is upright.
#include <array>
#include <iostream>
#include <queue>
#include <string>
#include <vector>
using namespace std;

int n;
vector<string> land;

bool open_at(int r, int c) { return r >= 0 && r < n && c >= 0 && c < n && land[r][c] != '1'; }

array<int, 3> locate(char mark) {
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
            if (land[r][c] == mark) {
                if (c + 1 < n && land[r][c + 1] == mark) return {r, c + 1, 0};
                return {r + 1, c, 1};
            }
    return {};
}

int main() {
    ios::sync_with_stdio(false);
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    cin >> n;
    land.resize(n);
    for (auto& row : land) cin >> row;
    vector<int> dist(2 * n * n, -1);
    queue<array<int, 3>> todo;
    auto visit = [&](int r, int c, int up, int steps) {
        int& known = dist[(r * n + c) * 2 + up];
        if (known >= 0) return;
        known = steps;
        todo.push({r, c, up});
    };
    auto start = locate('B'), goal = locate('E');
    visit(start[0], start[1], start[2], 0);
    for (; !todo.empty(); todo.pop()) {
        auto [r, c, up] = todo.front();
        int steps = dist[(r * n + c) * 2 + up];
        if (todo.front() == goal) {
            cout << steps << '\n';
            return 0;
        }
        for (int d = 0; d < 4; d++) {
            int a = r + dr[d], b = c + dc[d];
            if (open_at(a, b) && open_at(a + up, b + !up) && open_at(a - up, b - !up))
                visit(a, b, up, steps + 1);
        }
        bool room = true;
        for (int a = r - 1; a <= r + 1; a++)
            for (int b = c - 1; b <= c + 1; b++) room = room && open_at(a, b);
        if (room) visit(r, c, !up, steps + 1);
    }
    cout << "0\n";
}
