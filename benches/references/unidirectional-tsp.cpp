// Dynamic programming from the last column to the first, keeping the next row of each cell.
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int rows, cols;
    while (scanf("%d %d", &rows, &cols) == 2) {
        vector<vector<int>> least(rows, vector<int>(cols)), next = least;
        for (auto& row : least)
            for (int& x : row)
                if (scanf("%d", &x) != 1) return 1;
        for (int c = cols - 2; c >= 0; c--)
            for (int r = 0; r < rows; r++) {
                int best = r;
                for (int s : {(r + rows - 1) % rows, (r + 1) % rows})
                    if (make_pair(least[s][c + 1], s) < make_pair(least[best][c + 1], best))
                        best = s;
                least[r][c] += least[best][c + 1];
                next[r][c] = best;
            }
        int start = 0;
        for (int r = 1; r < rows; r++)
            if (least[r][0] < least[start][0]) start = r;
        for (int c = 0, r = start; c < cols; r = next[r][c++])
            printf("%d%c", r + 1, c + 1 < cols ? ' ' : '\n');
        printf("%d\n", least[start][0]);
    }
}
