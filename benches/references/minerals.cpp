// After each hit, floods from the floor and drops whatever the flood did not reach.
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int main() {
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    int rows, cols, n;
    cin >> rows >> cols;
    vector<string> cave(rows);
    for (auto& row : cave) cin >> row;
    cin >> n;
    for (int t = 0; t < n; t++) {
        int height;
        cin >> height;
        string& row = cave[rows - height];
        size_t hit = t % 2 == 0 ? row.find('x') : row.rfind('x');
        if (hit == string::npos) continue;
        row[hit] = '.';

        vector<vector<char>> held(rows, vector<char>(cols));
        vector<pair<int, int>> todo, loose;
        for (int c = 0; c < cols; c++)
            if (cave[rows - 1][c] == 'x') {
                held[rows - 1][c] = true;
                todo.push_back({rows - 1, c});
            }
        while (!todo.empty()) {
            auto [r, c] = todo.back();
            todo.pop_back();
            for (int d = 0; d < 4; d++) {
                int a = r + dr[d], b = c + dc[d];
                if (a < 0 || a >= rows || b < 0 || b >= cols) continue;
                if (cave[a][b] != 'x' || held[a][b]) continue;
                held[a][b] = true;
                todo.push_back({a, b});
            }
        }
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (cave[r][c] == 'x' && !held[r][c]) {
                    cave[r][c] = '.';
                    loose.push_back({r, c});
                }
        int fall = rows;
        for (auto [r, c] : loose) {
            int k = 0;
            while (k < fall && r + k + 1 < rows && cave[r + k + 1][c] == '.') k++;
            fall = k;
        }
        for (auto [r, c] : loose) cave[r + fall][c] = 'x';
    }
    for (auto& row : cave) cout << row << '\n';
}
