// Works back from the bottom right: a cell wins if some move leads to a cell that loses.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    int rows, cols;
    cin >> rows >> cols;
    vector<string> board(rows);
    for (auto& row : board) cin >> row;
    vector<vector<char>> loses(rows + 1, vector<char>(cols + 1));
    for (int r = rows - 1; r >= 0; r--)
        for (int c = cols - 1; c >= 0; c--)
            if (board[r][c] == '.')
                loses[r][c] = !(loses[r + 1][c] || loses[r + 1][c + 1] || loses[r][c + 1]);
    cout << (loses[0][0] ? "Second" : "First") << '\n';
}
