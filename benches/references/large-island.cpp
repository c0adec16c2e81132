// Labels the islands, then adds up the different ones beside each cell of water.
#include <algorithm>
#include <iostream>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    int n;
    cin >> n;
    vector<vector<int>> land(n + 2, vector<int>(n + 2));
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) cin >> land[r][c];
    vector<int> area = {0, 0};  // islands are numbered from 2
    vector<pair<int, int>> todo;
    for (int row = 1; row <= n; row++)
        for (int col = 1; col <= n; col++) {
            if (land[row][col] != 1) continue;
            int id = land[row][col] = area.size();
            area.push_back(0);
            todo.push_back({row, col});
            while (!todo.empty()) {
                auto [r, c] = todo.back();
                todo.pop_back();
                area[id]++;
                for (int d = 0; d < 4; d++) {
                    int a = r + dr[d], b = c + dc[d];
                    if (land[a][b] != 1) continue;
                    land[a][b] = id;
                    todo.push_back({a, b});
                }
            }
        }
    int best = *max_element(area.begin(), area.end());
    for (int r = 1; r <= n; r++)
        for (int c = 1; c <= n; c++) {
            if (land[r][c] != 0) continue;
            int ids[4], total = 1;
            for (int d = 0; d < 4; d++) {
                ids[d] = land[r + dr[d]][c + dc[d]];
                if (find(ids, ids + d, ids[d]) == ids + d) total += area[ids[d]];
            }
            best = max(best, total);
        }
    cout << best << '\n';
}
