// Labels the black and white areas by flood fill, and counts the white ones inside each black one.
#include <algorithm>
#include <iostream>
#include <string>
#include <utility>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    const int dr[4] = {-1, 0, 1, 0}, dc[4] = {0, 1, 0, -1};
    int h, w;
    for (int number = 1; cin >> h >> w && h > 0; number++) {
        int rows = h + 2, cols = 4 * w + 2;
        vector<vector<char>> black(rows, vector<char>(cols));
        for (int r = 0; r < h; r++) {
            string line;
            cin >> line;
            for (int c = 0; c < w; c++) {
                int value = line[c] <= '9' ? line[c] - '0' : line[c] - 'a' + 10;
                for (int k = 0; k < 4; k++) black[r + 1][4 * c + k + 1] = value >> (3 - k) & 1;
            }
        }
        vector<vector<int>> label(rows, vector<int>(cols, -1));
        vector<int> holes;  // for each area, or -1 for a white one
        vector<pair<int, int>> todo;
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < cols; col++) {
                if (label[row][col] >= 0) continue;
                int id = label[row][col] = holes.size();
                holes.push_back(black[row][col] ? 0 : -1);
                if (!black[row][col] && id > 0) holes[label[row - 1][col]]++;
                todo.push_back({row, col});
                while (!todo.empty()) {
                    auto [r, c] = todo.back();
                    todo.pop_back();
                    for (int d = 0; d < 4; d++) {
                        int a = r + dr[d], b = c + dc[d];
                        if (a < 0 || a >= rows || b < 0 || b >= cols) continue;
                        if (label[a][b] >= 0 || black[a][b] != black[r][c]) continue;
                        label[a][b] = id;
                        todo.push_back({a, b});
                    }
                }
            }
        string letters;
        for (int n : holes)
            if (n >= 0) letters += "WAKJSD"[n];
        sort(letters.begin(), letters.end());
        cout << "Case " << number << ": " << letters << '\n';
    }
}
