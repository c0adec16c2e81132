// 0-1 breadth-first search from the outside and from each prisoner, then the best meeting cell.
#include <algorithm>
#include <climits>
#include <deque>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

vector<vector<int>> doors(const vector<string>& yard, int row, int col) {
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    int rows = yard.size(), cols = yard[0].size();
    vector<vector<int>> dist(rows, vector<int>(cols, -1));
    deque<pair<int, int>> todo = {{row, col}};
    dist[row][col] = 0;
    while (!todo.empty()) {
        auto [r, c] = todo.front();
        todo.pop_front();
        for (int d = 0; d < 4; d++) {
            int a = r + dr[d], b = c + dc[d];
            if (a < 0 || a >= rows || b < 0 || b >= cols) continue;
            if (yard[a][b] == '*' || dist[a][b] >= 0) continue;
            bool door = yard[a][b] == '#';
            dist[a][b] = dist[r][c] + door;
            if (door) todo.push_back({a, b});
            else todo.push_front({a, b});
        }
    }
    return dist;
}

int main() {
    ios::sync_with_stdio(false);
    int cases;
    cin >> cases;
    while (cases--) {
        int rows, cols;
        cin >> rows >> cols;
        vector<string> yard(rows + 2, string(cols + 2, '.'));
        for (int r = 1; r <= rows; r++) {
            cin >> yard[r];
            yard[r] = "." + yard[r] + ".";
        }
        vector<vector<vector<int>>> ways = {doors(yard, 0, 0)};
        for (int r = 1; r <= rows; r++)
            for (int c = 1; c <= cols; c++)
                if (yard[r][c] == '$') ways.push_back(doors(yard, r, c));
        int best = INT_MAX;
        for (int r = 0; r < rows + 2; r++)
            for (int c = 0; c < cols + 2; c++) {
                if (ways[0][r][c] < 0) continue;
                int total = ways[0][r][c] + ways[1][r][c] + ways[2][r][c];
                best = min(best, yard[r][c] == '#' ? total - 2 : total);
            }
        cout << best << '\n';
    }
}
