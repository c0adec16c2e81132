// Walks the path a tile at a time, and scans back across the board to wrap.
#include <cctype>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    string path, line;
    getline(cin, path);
    vector<string> g;
    while (getline(cin, line)) g.push_back(line);
    auto on = [&](int r, int c) {
        return r >= 0 && r < (int)g.size() && c >= 0 && c < (int)g[r].size() && g[r][c] != ' ';
    };
    const int dr[] = {0, 1, 0, -1}, dc[] = {1, 0, -1, 0};
    int r = 0, c = g[0].find('.'), d = 0;
    for (size_t i = 0; i < path.size();) {
        if (!isdigit(path[i])) {
            d = (d + (path[i++] == 'R' ? 1 : 3)) % 4;
            continue;
        }
        int n = 0;
        while (i < path.size() && isdigit(path[i])) n = n * 10 + path[i++] - '0';
        while (n--) {
            int a = r + dr[d], b = c + dc[d];
            if (!on(a, b)) {
                a = r, b = c;
                while (on(a - dr[d], b - dc[d])) a -= dr[d], b -= dc[d];
            }
            if (g[a][b] == '#') break;
            r = a, c = b;
        }
    }
    cout << 1000 * (r + 1) + 4 * (c + 1) + d << '\n';
}
