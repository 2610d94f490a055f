import { readFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../test/support/server.js";
import { buildLike, startRig } from "./rig.js";
const rig = await startRig({ awayMs: 4 });
const seat = await rig.seat(); const N=8, tot={};
for (const [k,e,s] of [["real","../functions/handlers/player.ts",seat],["bare","bare-handler.js",{...seat}]]) { const b=await buildLike(e,{minify:false}); const src={};
for (let i=0;i<N;i++){ const f=temporaryFolder(); const x=await rig.instance(b,{itemBytes:600,execArgv:["--cpu-prof",`--cpu-prof-dir=${f}`,"--cpu-prof-name=s","--cpu-prof-interval=200"]}); await x.play(s,1); await x.stop();
const {nodes,samples,timeDeltas}=JSON.parse(readFileSync(join(f,"s"))); const inh=new Map(), own=new Map();
for(const {id,children=[],callFrame:{url,lineNumber,functionName}} of nodes){ if(url.endsWith(".mjs")&&!src[url]){let c; src[url]=readFileSync(new URL(url),"utf8").split("\n").map(l=>c=/^\/\/ (\S+\.\w+)$/.exec(l)?.[1]??c)}
 let o=src[url]?.[lineNumber]; if(o) o=o.match(/node_modules\/(@smithy\/core\/dist-es\/submodules\/[^/]+|@[^/]+\/[^/]+|[^/]+)/)?.[1].replace("/dist-es/submodules","")??o; const p=inh.get(id);
 if(!o) o=(p&&!p.startsWith("~"))?p:(/^node:[a-z_/]+$/.test(url)&&!url.includes("internal")&&!functionName&&!(p??"").startsWith("~load")?"~load "+url:(p?.startsWith("~load")?p:"~"+(url.replace("node:internal/","")||functionName))); for(const c of children) inh.set(c,o); own.set(id,o)}
samples.forEach((id,j)=>{(tot[own.get(id)]??={real:0,bare:0})[k]+=timeDeltas[j]/1000/N});}}
console.log(Object.entries(tot).sort((a,b)=>(b[1].real-b[1].bare)-(a[1].real-a[1].bare)).slice(0,36).map(([k,v])=>`${k} ${v.real.toFixed(1)}/${v.bare.toFixed(1)}`).join("\n"));
await rig.server.stop();
