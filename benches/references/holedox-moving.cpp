// Breadth-first search over the head's cell and two bits of direction for each body block.
#include <array>
#include <iostream>
#include <queue>
#include <vector>
using namespace std;

int main() {
    const int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
    int n, m, len;
    for (int t = 1; cin >> n >> m >> len && n; t++) {
        vector<int> br(len), bc(len);
        for (int i = 0; i < len; i++) cin >> br[i] >> bc[i], br[i]--, bc[i]--;
        int k;
        cin >> k;
        vector<char> stone(n * m);
        while (k--) {
            int r, c;
            cin >> r >> c;
            stone[(r - 1) * m + c - 1] = 1;
        }
        int bits = 2 * (len - 1), start = 0, answer = -1;
        for (int i = 1; i < len; i++)
            for (int d = 0; d < 4; d++)
                if (br[i - 1] + dr[d] == br[i] && bc[i - 1] + dc[d] == bc[i])
                    start |= d << 2 * (i - 1);
        vector<bool> seen(n * m << bits);
        queue<array<int, 4>> q;
        q.push({br[0], bc[0], start, 0});
        seen[(br[0] * m + bc[0]) << bits | start] = true;
        while (!q.empty()) {
            auto [r, c, shape, steps] = q.front();
            q.pop();
            if (r == 0 && c == 0) {
                answer = steps;
                break;
            }
            for (int d = 0; d < 4; d++) {
                int a = r + dr[d], b = c + dc[d];
                if (a < 0 || a >= n || b < 0 || b >= m || stone[a * m + b]) continue;
                bool hit = false;
                for (int i = 0, y = r, x = c; i < bits && !hit; i += 2) {
                    y += dr[shape >> i & 3], x += dc[shape >> i & 3];
                    hit = y == a && x == b;
                }
                if (hit) continue;
                int next = (shape << 2 | (d ^ 2)) & ((1 << bits) - 1);
                int key = (a * m + b) << bits | next;
                if (seen[key]) continue;
                seen[key] = true;
                q.push({a, b, next, steps + 1});
            }
        }
        cout << "Case " << t << ": " << answer << '\n';
    }
}
