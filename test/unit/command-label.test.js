import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { bashCommands } from '../../src/shared/shell/bash.ts'
import { labelCommand } from '../../src/shared/shell/label.ts'

const CASES = {
  bash: [
    ['npm test', 'npm test', 'test'],
    ['npm run test -- --grep "a b"', 'npm test', 'test'],
    ['cd app && CI=1 timeout -k 5 60 npm test 2>&1 | tail -20', 'npm test', 'test'],
    ['pnpm --filter web run test:unit', 'pnpm run test:unit', 'test'],
    ['npm run deploy:acme-corp', 'npm run deploy', 'other'],
    ['npm run my-own-script test', 'npm run', 'other'],
    ['sudo -u ci env A=b cargo +nightly build --release', 'cargo build', 'build'],
    ['source .venv/bin/activate; python3 -m pytest tests/ -x', 'pytest', 'test'],
    ['uv run --with x pytest', 'pytest', 'test'],
    ['npx -y vitest@3 run', 'vitest', 'test'],
    ['PY=.venv/bin/python; $PY -m mypy .', 'mypy', 'lint'],
    ['out=$(go test ./... 2>&1); echo "$out"', 'go test', 'test'],
    [`bash -lc 'cd x && make -j4 test'`, 'make test', 'test'],
    ['make', 'make', 'build'],
    ['make clean', 'make clean', 'other'],
    ['(cd x; ./gradlew build)', 'gradlew build', 'build'],
    ['./gradlew clean :my-app:testDebugUnitTest --tests a.B', 'gradlew test', 'test'],
    ['gradle -Pmode:test assembleRelease', 'gradle assemble', 'build'],
    ['./gradlew :test:bootRun', 'gradlew', 'other'],
    ['mvn -pl api test', 'mvn test', 'test'],
    ['uv pip install -r requirements.txt', 'uv pip install', 'install'],
    ['python3 src/manage.py test polls', 'manage.py test', 'test'],
    ['for u in $(cat urls); do curl -sLO $u; sleep 1; done', 'curl', 'other'],
    ['for u in a b; do wget -q $u; sleep 2; done', 'wget', 'other'],
    ['until curl -sf -o /dev/null localhost; do sleep 1; done', 'curl', 'other'],
    ['until wget -qO- localhost > out; do sleep 1; done', 'wget', 'other'],
    ['until [ -e go ]; do sleep 1; done', 'sleep', 'sleep'],
    ['rm -f a; curl -O localhost/a', 'curl', 'other'],
    ['node --test test/a.js', 'node --test', 'test'],
    ['git -C repo commit -m "npm test"', 'git commit', 'other'],
    ['git status && git diff', 'git status', 'read'],
    ['docker compose up -d', 'docker compose up', 'other'],
    ['docker compose -f ci.yml --profile test up', 'docker compose up', 'other'],
    ['kubectl -n test get pods', 'kubectl get', 'other'],
    ['mvn -P dev test', 'mvn test', 'test'],
    ['npm run --workspace api build', 'npm run build', 'build'],
    ["cat > a.sh <<'EOF'\nnpm test\nEOF", 'cat', 'other'],
    ['echo "npm test"', 'echo', 'setup'],
    ['command -v pytest', 'which', 'read'],
    ['sed -i s/a/b/ f', 'sed', 'other'],
    ['sleep 0.2; curl -s localhost:3000', 'curl', 'other'],
    ['./scripts/deploy.sh prod', 'deploy.sh', 'other'],
    ['uv run --extra dev --group test pytest', 'pytest', 'test'],
    ['sudo -u postgres psql', 'psql', 'other'],
    ['nice -n 5 ./train', 'train', 'other'],
    ['python3 -u -m pytest', 'pytest', 'test'],
    ['yarn jest', 'jest', 'test'],
    ['mvn -q clean install', 'mvn install', 'install'],
    ["bash -euo pipefail -c 'npm test'", 'npm test', 'test'],
    ['git add . && git commit -m x', 'git commit', 'other'],
    ["cat > a.py <<'EOF'\nprint(1)\nEOF\npython a.py", 'python', 'other'],
    ['rm -rf out; python train.py; sleep 2', 'python', 'other'],
    ['for seed in 1 2; do python train.py; sleep 1; done', 'python', 'other'],
    ['npm run dev & sleep 5; curl -s localhost', 'curl', 'other'],
    ['make deploy; sleep 2', 'make deploy', 'other'],
    ['', '(script)', 'other'],
    ['npm test "unclosed', 'npm test', 'test'],
  ],
  powershell: [
    ['Set-Location C:\\app; npm.cmd test 2>&1 | Select-Object -Last 20', 'npm test', 'test'],
    ['$env:CI = "1"; & "C:\\Program Files\\Python\\python.exe" -m pytest', 'pytest', 'test'],
    ['$out = dotnet build -c Release; $out', 'dotnet build', 'build'],
    ['cmd /c "cargo test"', 'cargo test', 'test'],
    ['Get-ChildItem -Recurse | Where-Object { $_.Length -gt 5 }', 'Get-ChildItem', 'read'],
    ['if (Test-Path a) { .\\gradlew.bat test } # npm ci', 'gradlew test', 'test'],
    ["@'\nnpm test\n'@ | Set-Content a.ps1", 'Set-Content', 'other'],
    ['Start-Sleep -Seconds 20; Invoke-WebRequest http://localhost', 'Invoke-WebRequest', 'other'],
    ['powershell -NoProfile -ExecutionPolicy Bypass -Command "npm test"', 'npm test', 'test'],
    ['Remove-Item out; python train.py; Start-Sleep 2', 'python', 'other'],
    ["[Console]::Out.Write('npm test')", '(script)', 'other'],
    ['&"C:\\Program Files\\CMake\\cmake.exe" --build out', 'cmake', 'build'],
    ['$py = "C:\\Python\\python.exe"; & $py -m pytest', 'pytest', 'test'],
    ['& MSBuild.exe app.sln', 'MSBuild', 'build'],
    ['chcp 65001 > $null; .\\.venv\\Scripts\\Activate.ps1; . .\\env.ps1; python train.py', 'python', 'other'],
    ['conda activate ml; Measure-Command { python train.py }', 'python', 'other'],
    ['npm test > "C:\\my logs\\out.log" 2>&1', 'npm test', 'test'],
    ['[string[]]$lines += git diff --name-only', 'git diff', 'read'],
    ['$results = @{ unit = npm test }', 'npm test', 'test'],
    ['foreach ($name in pytest --collect-only) { $name }', 'pytest', 'test'],
    ['if ($ok) { return npm test }', 'npm test', 'test'],
    ['if (!$ok) { return }; Get-Item a', 'Get-Item', 'read'],
    ['Write-Host "Result: $(npm test -- "a; b")"', 'npm test', 'test'],
    ['& { param($x) cargo check } 1', 'cargo check', 'lint'],
    ['function Test-All { npm test }; Get-Item a', 'Get-Item', 'read'],
    ['cmd /c "set CI=1&& call npm test"', 'npm test', 'test'],
    ['wsl -e make test', 'make test', 'test'],
    ['Invoke-Expression "npm test"', 'npm test', 'test'],
    ["Start-Process -FilePath npm -ArgumentList 'run','build' -Wait", 'npm run build', 'build'],
    ['Start-Process node server.js; Start-Sleep 5; netstat -ano | findstr :3000', 'netstat', 'other'],
    ['Start-Job { npm run dev }; timeout /t 10 /nobreak', 'npm run dev', 'other'],
    ['Get-Content (Join-Path $root a.json) | ConvertFrom-Json | ft', 'Get-Content', 'read'],
    ['npm test "unclosed', 'npm test', 'test'],
    ['} if ($a) { npm test', 'npm test', 'test'],
  ],
}

for (const [shell, cases] of Object.entries(CASES)) {
  test(`a ${shell} script is named by the command that matters most`, () => {
    for (const [script, ...expected] of cases) {
      const { label, purpose } = labelCommand(script, shell)
      assert.deepEqual([label, purpose], expected, script)
    }
  })
}

test('an exit code counts only where the labelled command sets it', () => {
  for (const [script, shell, expected] of [
    ['cd a && npm test && echo ok', 'bash', true],
    ['npm test | tail', 'bash', false],
    ['set -euo pipefail; npm test | tail', 'bash', true],
    ['npm test || true', 'bash', false],
    ['npm test; echo $?', 'bash', false],
    ['npm test &', 'bash', false],
    ['cd a; npm test | Select-Object -Last 5\n', 'powershell', true],
    ['npm test; Write-Host done', 'powershell', false],
    ['npm test |\n  Select-Object -Last 5', 'powershell', true],
    ['npm test\n  | Select-Object -Last 5', 'powershell', true],
    ['npm test; exit $LASTEXITCODE', 'powershell', true],
    ['npm test; if ($LASTEXITCODE -ne 0) { exit 1 }', 'powershell', true],
    ['if ($a)\n{\n  npm test\n}\nelse { echo no }', 'powershell', true],
    ['try { npm test } finally { Pop-Location }', 'powershell', false],
    ['& { npm test }', 'powershell', false],
    ['Write-Host (npm test)', 'powershell', false],
    ['npm test || echo failed', 'powershell', false],
  ])
    assert.equal(labelCommand(script, shell).setsExitCode, expected, script)
})

test('only sleeps that surely run are added up, unless the script does nothing else', () => {
  for (const [script, shell, expected] of [
    ['sleep 2m; sleep 1.5 && npm test', 'bash', 121_500],
    ['until curl -s localhost; do sleep 1; done', 'bash', 0],
    ['until [ -e go ]; do sleep 1; done', 'bash', Infinity],
    ['make || sleep 60', 'bash', 0],
    ['if make; then sleep 60; fi', 'bash', 0],
    ['sleep 100 &', 'bash', 0],
    ['Start-Sleep -Milliseconds 1500; ls', 'powershell', 1500],
    ['while (-not (Test-Path a)) { Start-Sleep 1 }', 'powershell', 0],
    ['1..5 | %{ Start-Sleep 2 }', 'powershell', Infinity],
    ['do { $n++ } while ($n -lt 3); try { Start-Sleep(2) } finally { ls }', 'powershell', 2000],
    ['Start-Sleep -Seconds:15 -ErrorAction Stop; timeout /t 5; ls', 'powershell', 20_000],
    ['Start-Job { Start-Sleep 100 }; Start-Sleep 100 &', 'powershell', 0],
  ])
    assert.equal(labelCommand(script, shell).sleepMs, expected, script)
})

test('a failure and the time of a script are not put on one of its programs alone', () => {
  for (const [script, ownsFailure, fullLabel] of [
    ['cd a && npm test && echo ok', true, 'npm test'],
    ['npm test && git commit -m x', false, 'npm test … git commit'],
    ['npm ci; npm test', true, 'npm ci … npm test'],
    ['set -o pipefail; npm test | grep ok', false, 'npm test'],
    ['until curl -s localhost; do sleep 1; done', false, 'curl … sleep'],
    ['one && two && three && four', false, 'one … two … three …'],
  ])
    assert.partialDeepStrictEqual(labelCommand(script, 'bash'), { ownsFailure, fullLabel }, script)
})

test('a script that is too long or too deep to read whole claims no exit code and no sleep', () => {
  for (const rest of ['x'.repeat(1_000_000), '$('.repeat(10_000), '&& ls '.repeat(300)])
    assert.partialDeepStrictEqual(labelCommand(`sleep 5; npm test ${rest}`, 'bash'), {
      label: 'npm test',
      setsExitCode: false,
      sleepMs: 0,
    })
})

test('no argument and no token reaches a label', async () => {
  const places = [
    'X',
    './X',
    'npm run X',
    'npm --token X test',
    'make X',
    'git X',
    'curl -u X',
    'A=X env',
    'sudo X',
    'gh X X',
  ]
  const token = fc.stringMatching(/^(?:ghp_|sk-|AKIA|)[A-Za-z0-9]{6}\d[A-Za-z][A-Za-z0-9]{8,30}$/)
  const holdsNone = (secret, place, shell) => !labelCommand(place.replaceAll('X', secret), shell).label.includes(secret)
  const shells = fc.constantFrom('bash', 'powershell')
  await fc.assert(fc.property(token, fc.constantFrom(...places), shells, holdsNone), { seed: 1, numRuns: 500 })
  for (const place of places.slice(2, 8)) assert.ok(holdsNone('swordfish', place, 'bash'), place)
})

test('a plain word that is an argument is never taken for the program', () => {
  const scripts = {
    bash: ['npx --token X vercel', 'dotenv -v X -- app', 'sudo -n app X', 'uv run --env-file X app', 'bash a.sh -c X'],
    powershell: [
      'Get-Content $(pwd)\\X',
      'echo ${X}',
      'git show HEAD@{X}',
      'cat (pwd) X',
      'echo “a; X b”',
      'cat <<EOF\nX\nEOF',
      'pwsh -File a.ps1 -c X',
      'switch ($a) { X { echo a } }',
      'echo a,\n  X',
      "$s=@'\nit's; X\n'@",
      '$s=@"\nsay "a; X\n"@',
      '$h = @{ a = 1; X =2 }',
      '[Parameter(X)]$a',
      'enum Kind { X }',
      'echo --% a; X',
      'ls src/{X}',
      'Start-Process X',
    ],
  }
  for (const [shell, list] of Object.entries(scripts))
    for (const script of list)
      assert.doesNotMatch(labelCommand(script.replace('X', 'swordfish'), shell).label, /swordfish/, script)
})

test('a script of bare words is read as the parser reads it', async () => {
  const bare = 'npm test -x ./a.sh a=b 2 @x %1 a,b + . export let time do set -o pipefail && && | | 2>&1'.split(' ')
  const script = fc.array(fc.constantFrom(...bare), { minLength: 1, maxLength: 8 }).map((words) => words.join(' '))
  // A space at the end changes nothing for bash, and always takes the script to the parser.
  const agrees = (text) => assert.deepEqual(bashCommands(text), bashCommands(`${text} `))
  await fc.assert(fc.property(script, agrees), { seed: 1, numRuns: 3000 })
})

test('here-documents that differ are different commands', () => {
  const [one, two] = [1, 2].map((n) => labelCommand(`python - <<EOF\nprint(${n})\nEOF`, 'bash').identity)
  assert.notEqual(one, two)
})

test('any text gets a short label', async () => {
  const pieces = fc.constantFrom(...'\'"`$(){}|;&<>#@\n =-'.split(''), 'sudo', 'bash -c', 'npm', 'while', '密', '$a=')
  const isShort = (parts, shell) => /^[ -~]{1,60}$/.test(labelCommand(parts.join(''), shell).label)
  await fc.assert(fc.property(fc.array(pieces, { size: 'medium' }), fc.constantFrom('bash', 'powershell'), isShort), {
    seed: 1,
    numRuns: 500,
  })
  for (const piece of ['(', '$(', '{ ', 'sudo ', '$a=', '"', 'a;'])
    for (const shell of ['bash', 'powershell']) assert.ok(isShort([piece.repeat(20_000)], shell), piece)
})
