window.__ModuleLoader__.load({id:"dsh-pacer",factory(require){const module={exports:{}};
"use strict";var De=Object.defineProperty;var br=Object.getOwnPropertyDescriptor;var vr=Object.getOwnPropertyNames;var xr=Object.prototype.hasOwnProperty;var wr=(e,t)=>{for(var r in t)De(e,r,{get:t[r],enumerable:!0})},yr=(e,t,r,o)=>{if(t&&typeof t=="object"||typeof t=="function")for(let n of vr(t))!xr.call(e,n)&&n!==r&&De(e,n,{get:()=>t[n],enumerable:!(o=br(t,n))||o.enumerable});return e};var kr=e=>yr(De({},"__esModule",{value:!0}),e);var mo={};wr(mo,{apply:()=>po,inject:()=>io});module.exports=kr(mo);var R="dsh-pacer",Y="pacer",Se="time_introspect_",tt=["estimate","start","stop","shut","waken","status"],Ne={goalChars:2e4,briefChars:1e6,templateChars:2e4,pageSize:200};var rt=`.pacer-marker {
  display: flex;
  align-items: center;
  gap: 6px;
  height: 24px;
  border-radius: 6px;
  color: var(--pacer-muted);
  font-size: 14px;
}
.pacer-dot {
  display: grid;
  width: 16px;
  height: 16px;
  place-items: center;
  border-radius: 50%;
  color: var(--pacer-red);
}
.pacer-dot:empty::before {
  content: '';
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: currentColor;
}
.pacer-dot > svg {
  width: 10px;
  height: 10px;
  stroke-width: 2.2;
}
[data-state='running'] > * > .pacer-dot,
.pacer-marker:is(:hover, [data-hint='true'], [aria-expanded='true']) > .pacer-dot {
  background: color-mix(in srgb, currentColor 16%, transparent);
}
.pacer-hint {
  visibility: hidden;
}
.pacer-marker:is(:hover, :focus-visible, [data-hint='true'], [aria-expanded='true']) > .pacer-hint {
  visibility: visible;
}
.pacer-bubble[data-state='failed'] .pacer-dot {
  border: 1.5px solid;
}
.pacer-bubble[data-state='failed'] .pacer-hint {
  visibility: visible;
  color: var(--pacer-red-text);
}
.pacer-call {
  display: grid;
  gap: 10px;
  margin: 4px 0 4px 4px;
  padding: 12px 16px;
  border: 1px solid var(--dsw-alias-border-l1);
  border-radius: 12px;
  background: var(--dsw-alias-markdown-code-block);
}
.pacer-call dl {
  display: grid;
  grid-template-columns: max-content minmax(0, 1fr);
  align-items: baseline;
  gap: 8px 16px;
  padding-top: 10px;
  border-top: 1px solid var(--pacer-line);
  font-size: 12px;
}
.pacer-call dt {
  color: var(--pacer-muted);
}
.pacer-call :is(code, pre) {
  font: var(--pacer-mono);
  white-space: pre-wrap;
  overflow-wrap: anywhere;
}
`;var pt=require("react");var Nr=[["d",864e5,"h",36e5],["h",36e5,"m",6e4],["m",6e4,"s",1e3]];function m(e){let t=Math.max(0,Math.round(e));if(t<1e3)return`${t}ms`;for(let[r,o,n,a]of Nr){let s=o===864e5?6e4:1e3;if(Math.round(t/s)*s<o)continue;let i=Math.round(t/a)*a,p=i%o/a,c=`${Math.floor(i/o)}${r}`;return p===0?c:`${c} ${p}${n}`}return`${Math.round(t/1e3)}s`}var Te=require("react"),_e=(0,Te.createContext)(null);function l(){let e=(0,Te.useContext)(_e);if(!e)throw new Error("A view was rendered outside its slot");return e}var $e=require("react/jsx-runtime"),Tr={alert:"M8 2.2 14.3 13.3H1.7ZM8 6.6v3M8 11.4v.1",back:"M13 8H3M7 4 3 8l4 4",bell:"M4 7a4 4 0 0 1 8 0v2.5l1.2 2H2.8L4 9.5ZM6.6 13.7h2.8",check:"m3.5 8.5 3 3 6-7",chevron:"m4 6 4 4 4-4",clock:"M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 4.8V8l2.2 1.4",close:"m4 4 8 8M12 4l-8 8",dash:"M4 8h8",download:"M8 2.5v8M4.8 7.5 8 10.7l3.2-3.2M3 13.5h10",forward:"M3 8h10M9 4l4 4-4 4",info:"M14 8A6 6 0 1 1 2 8a6 6 0 0 1 12 0ZM8 7.5V11M8 5.1v.1",moon:"M13.3 9.6A5.6 5.6 0 0 1 6.4 2.7a5.6 5.6 0 1 0 6.9 6.9Z",spinner:"M14 8a6 6 0 1 1-6-6"};function g({name:e}){return(0,$e.jsx)("svg",{className:"pacer-icon","data-icon":e,viewBox:"0 0 16 16","aria-hidden":"true",children:(0,$e.jsx)("path",{d:Tr[e]})})}var Ce=require("react");var ot=require("react");function Z(e){let t=new Set;return{get:()=>e,set(r){e=r;for(let o of t)o()},subscribe(r){return t.add(r),()=>{t.delete(r)}}}}function Me(e,t,r){let o=Z(r),n=a=>{try{a(window[e])}catch(s){console.warn(`${t} is not kept across reloads`,s)}};return n(a=>o.set(JSON.parse(a.getItem(t)??"null")??r)),o.subscribe(()=>n(a=>{a.removeItem(t),o.get()!==r&&a.setItem(t,JSON.stringify(o.get()))})),o}function y(e){return(0,ot.useSyncExternalStore)(e.subscribe,e.get)}function U(e,t,{revision:r,again:o}={}){let{server:n}=l(),a=y(n.epoch),[s,i]=(0,Ce.useState)({}),p=JSON.stringify(t);return(0,Ce.useEffect)(()=>{let c=!0,d,u;async function f(C){let O=await n.ask(e,JSON.parse(p));if(!c)return;O.ok&&(u=O.value),i(({data:He})=>O.ok?{data:O.value}:{data:He,failure:O});let H=u===void 0?void 0:o?.(u,C);H!==void 0&&(d=setTimeout(f,H,C+1))}return f(1),()=>{c=!1,clearTimeout(d)}},[n,e,p,r,a,o]),s}var z=(e,t)=>e("language")==="zh-CN"?t.zh:t.en,ae=(e,t,r)=>e(r===1?`${t}.one`:`${t}.many`,{n:r});function _(e,t){let r=t>0?100*e/t:0;return r>0&&r<1?"<1%":`${Math.round(r)}%`}var J=(e,t)=>`${t>0?Math.min(100,100*e/t):0}%`,fe=(e,t)=>t.toLocaleString(e("language"),{notation:"compact",maximumFractionDigits:1}),nt=new Map;function se(e,t){let r=new Date(t).toDateString()===new Date().toDateString(),o=`${e("language")} ${r}`,n=nt.get(o)??new Intl.DateTimeFormat(e("language"),{...r?{second:"2-digit"}:{month:"short",day:"numeric"},hour:"2-digit",minute:"2-digit",hourCycle:"h23"});return nt.set(o,n),n.format(t)}var P=require("@deepseek-ai/dsh-client-ui-primitives");var q=require("react/jsx-runtime");function F({tone:e="info",action:t,children:r}){return(0,q.jsxs)("div",{className:"pacer-notice","data-tone":e,role:e==="error"?"alert":"status",children:[(0,q.jsx)(g,{name:e==="info"?"info":"alert"}),(0,q.jsx)("span",{className:"pacer-grow",children:r}),t]})}function $({failure:e}){let{t,server:r}=l(),o=(0,q.jsx)(P.Button,{variant:"outline",size:"sm",onClick:r.invalidate,children:t("retry")});return(0,q.jsx)(F,{tone:"error",action:o,children:z(t,e.message)})}function W(){let{t:e}=l();return(0,q.jsxs)("p",{className:"pacer-loading pacer-muted",children:[(0,q.jsx)(g,{name:"spinner"}),e("loading")]})}function ze(e){try{let t=JSON.parse(e);return typeof t=="object"&&t!==null?t:void 0}catch{return}}function We(e){let t=ze(e);return t?JSON.stringify(t,null,2):e}var T=require("react/jsx-runtime"),Mr={running:"info",finished:void 0,failed:"error"};function at({sessionId:e,verb:t,call:r}){let{t:o}=l(),{data:n,failure:a}=U("call",{sessionId:e,callId:r.id,time:r.time},{revision:r.state}),s=We(r.input),i=r.state!=="running"&&a?.code!=="not-found"&&a;return(0,T.jsxs)("div",{className:"pacer-call",children:[(0,T.jsxs)("div",{className:"pacer-row",children:[(0,T.jsx)("code",{className:"pacer-grow",children:Se+t}),(0,T.jsxs)("span",{className:"pacer-small",children:[n&&`${o("turn",{n:n.turn})} · `,se(o,r.time)]}),(0,T.jsx)("span",{className:"pacer-tag","data-tone":Mr[r.state],children:o(`call.${r.state}`)})]}),(0,T.jsxs)("dl",{children:[n&&n.windowMs!==null&&(0,T.jsxs)(T.Fragment,{children:[(0,T.jsx)("dt",{children:o("call.window")}),(0,T.jsx)("dd",{children:m(n.windowMs)})]}),(0,T.jsx)("dt",{children:o("call.input")}),(0,T.jsx)("dd",{children:s===""||s==="{}"?o("call.nothing"):(0,T.jsx)("pre",{children:s})}),(0,T.jsx)("dt",{children:o("call.output")}),(0,T.jsx)("dd",{children:r.output===""?o("call.nothing"):(0,T.jsx)("pre",{children:We(r.output)})})]}),i&&(0,T.jsx)($,{failure:i})]})}var he=require("react");var st=15e3,Cr=3e3,ge=new Map;function it(e,t){let{server:r}=l(),[o]=(0,he.useState)(()=>{let s=Date.now();for(let[i,p]of ge)s-p>st&&ge.delete(i);return!ge.has(e)&&r.now()-t<st&&ge.set(e,s),(ge.get(e)??-1/0)+Cr}),[n,a]=(0,he.useState)(()=>Date.now()<o);return(0,he.useEffect)(()=>{if(!n)return;let s=setTimeout(a,o-Date.now(),!1);return()=>clearTimeout(s)},[n,o]),n}var G=require("react/jsx-runtime");function Pr(e,{verb:t,call:r}){if(r.state==="failed")return e("bubble.failed",{name:e(`verb.${t}`)});let o=t==="estimate"&&ze(r.input)?.estimateMs;return typeof o=="number"?e("bubble.estimated",{time:m(o)}):e(`verb.${t}`)}function ct(e){let{t}=l(),{sessionId:r,verb:o,call:n}=e,[a,s]=(0,pt.useState)(!1),i=it(`${r} ${n.id} ${o}`,n.time),p=Pr(t,e);return(0,G.jsxs)("div",{className:"pacer pacer-bubble","data-pacer":"bubble","data-state":n.state,children:[(0,G.jsxs)("button",{type:"button",className:"pacer-plain pacer-marker","aria-label":p,"aria-expanded":a,"data-hint":i,onClick:()=>s(!a),children:[(0,G.jsx)("span",{className:"pacer-dot",children:n.state==="failed"&&(0,G.jsx)(g,{name:"close"})}),(0,G.jsx)("span",{className:"pacer-hint",children:p})]}),a&&(0,G.jsx)(at,{...e})]})}function lt(e){let t=e instanceof Error?e.message:String(e);return{code:"unreachable",message:{en:`dsh did not answer (${t}).`,zh:`dsh 没有响应（${t}）。`}}}var dt=5e3,Er=6e4;function mt(e){let t=Z({}),r=Z(0),o=0,n=0,a=0;async function s(c,d){try{return await e(c,d)}catch(u){return{ok:!1,...lt(u)}}}async function i(){let c=++n,d=await s("status",{});if(c<a)return;a=c;let u=t.get();if(!d.ok)return t.set({data:u.data,failure:d});let{now:f,...C}=d.value;o=f-Date.now(),JSON.stringify({data:C})!==JSON.stringify(u)&&(t.set({data:C}),r.set(r.get()+1))}function p(){let c=!1,d=dt,u;async function f(){(!document.hidden||!t.get().data)&&await i(),d=t.get().failure?Math.min(d*2,Er):dt,clearTimeout(u),c||(u=setTimeout(f,d))}return document.addEventListener("visibilitychange",f),f(),()=>{c=!0,clearTimeout(u),document.removeEventListener("visibilitychange",f)}}return{ask:s,status:t,epoch:r,refreshStatus:i,watch:p,now:()=>Date.now()+o,invalidate(){r.set(r.get()+1),i()}}}var Ve={goal:"",draft:null,text:"",setAside:null};function Ir(e,t){let r=Me("sessionStorage",`${R}.draft.${t}`,Ve),o=Z({}),n=s=>r.set({...r.get(),...s});function a(s){o.set(s.ok||s.code==="cancelled"?{}:{failure:s}),e.invalidate()}return{work:r,activity:o,edit:n,async write(){let{goal:s}=r.get();o.set({busy:"writing"});let i=await e.ask("handoff-draft",{sessionId:t,goal:s.trim()});if(i.ok){let{draft:p,text:c,setAside:d}=r.get(),u=p!==null&&c!==p.text;n({draft:{...i.value,goal:s},text:i.value.text,setAside:u?c:d})}a(i)},restore(){let{draft:s,text:i,setAside:p}=r.get();p!==null&&n({text:p,setAside:i===s?.text?null:i})},async start(){let{draft:s,text:i}=r.get();if(!s)return;o.set({busy:"starting"});let p={sessionId:t,goal:s.goal.trim(),turn:s.turn,draft:s.text,text:i},c=await e.ask("handoff-start",p);return c.ok&&r.set(Ve),a(c),c.ok?c.value:void 0},async send(s){let i=await e.ask(s,{sessionId:t});i.ok||o.set({...o.get(),failure:i}),e.invalidate()},discard(){r.set(Ve),o.set({})}}}function ut(e){let t=new Map;return r=>{let o=t.get(r)??Ir(e,r);return t.set(r,o),o}}var ft=require("react");function Or({pass:e,progress:t},r){let o=t!==null&&t.used>=t.armedAt;return e||o&&r===1?1e3:void 0}function Pe({sessionId:e,pulse:t}){return U("handoff",{sessionId:e},{revision:t?.revision,again:Or})}function ie(){let{openSession:e}=l(),[t,r]=(0,ft.useState)(!1);return{missing:t,open:o=>e(o).then(()=>r(!1),()=>r(!0))}}var X=require("react/jsx-runtime");function gt(e){let{t}=l(),r=Pe(e).data?.to,{open:o,missing:n}=ie();return r?(0,X.jsxs)("div",{className:"pacer pacer-row pacer-dock","data-pacer":"handed-off",role:"status",children:[(0,X.jsx)(g,{name:"forward"}),(0,X.jsxs)("span",{className:"pacer-grow",children:[(0,X.jsx)("b",{children:t("link.handedOff")})," ",(0,X.jsx)("span",{className:"pacer-muted",children:t(n?"link.missing":"link.continues")})]}),(0,X.jsx)(P.Button,{size:"sm",onClick:()=>o(r),children:t("link.open")})]}):null}var ht=`.pacer-dialog[open] {
  display: flex;
  flex-direction: column;
  gap: 12px;
  width: min(520px, 100vw - 48px);
  max-height: calc(100vh - 48px);
  margin: auto;
  padding: 22px 24px 24px;
  border: 1px solid var(--dsw-alias-border-inverted);
  border-radius: 24px;
  background: var(--dsw-alias-bg-layer-2);
  box-shadow: var(--dsw-shadow-lv3);
  color: inherit;
  white-space: normal;
}
.pacer-dialog[open]:has(.pacer-brief) {
  width: min(760px, 100vw - 48px);
  height: 820px;
}
.pacer-dialog::backdrop {
  background: var(--dsw-alias-bg-mask-1, #0004);
  backdrop-filter: var(--dsw-mask-blur);
}
.pacer-dialog h2 {
  font-size: 16px;
}
.pacer-dialog :is(h2, b, label),
.pacer-dock b {
  font-weight: 500;
}
.pacer-dialog-body {
  display: flex;
  flex: auto;
  flex-direction: column;
  gap: 16px;
  margin-bottom: 8px;
  overflow: auto;
}
.pacer-dialog textarea {
  resize: none;
}
.pacer-stacked {
  display: flex;
  flex-direction: column;
  gap: 6px;
}
.pacer-brief,
.pacer-brief textarea {
  flex: 1;
}
.pacer-brief textarea {
  min-height: 160px;
  padding: 10px 12px;
  font: var(--pacer-mono);
}
.pacer-dock {
  width: calc(100% - 64px);
  max-width: var(--dsh-chat-content-width, 748px);
  min-height: 36px;
  margin: 0 auto;
  padding: 3px 4px 3px 12px;
  border: 1px solid var(--dsw-alias-border-l1);
  border-radius: 12px;
  background: var(--dsw-specific-tip);
}
`;var bt=`.pacer-header {
  display: flex;
  align-items: center;
  gap: 4px;
}
.pacer-wait {
  height: 28px;
  padding: 0 2px 0 10px;
  border-radius: 14px;
}
.pacer-wait > span {
  gap: 5px;
}
.pacer-wait > button {
  display: grid;
  width: 24px;
  height: 24px;
  place-items: center;
  border-radius: 50%;
}
.pacer-wait > button:hover {
  background: var(--pacer-hover);
}
.pacer-wait > [aria-pressed='true'] svg {
  fill: currentColor;
}
.pacer-chip {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 5px;
  height: 28px;
  padding: 0 8px;
  border-radius: 14px;
  color: var(--pacer-muted);
  font-size: 12px;
  white-space: nowrap;
}
.pacer-chip:hover {
  background: var(--pacer-hover);
}
.pacer-chip[data-tone] {
  background: color-mix(in srgb, var(--pacer-tone) 11%, transparent);
  color: color-mix(in srgb, var(--pacer-tone) 55%, var(--pacer-text));
}
.pacer-ring {
  rotate: -90deg;
  stroke-width: 2;
  stroke-linecap: butt;
}
@media (width < 1100px) {
  .pacer-header .pacer-wide {
    display: none;
  }
}
`;var Nt=require("react");var ee=require("react");var vt=require("react");var A=require("react/jsx-runtime");function xt({drafting:e}){let{t}=l(),r=(0,vt.useId)(),{goal:o,draft:n,text:a,setAside:s}=y(e.work),{busy:i}=y(e.activity),p=(0,A.jsx)(P.Button,{variant:"outline",size:"sm",disabled:i!==void 0,onClick:e.restore,children:t("dialog.restore")});return(0,A.jsxs)(A.Fragment,{children:[(0,A.jsxs)("div",{className:"pacer-stacked",children:[(0,A.jsx)("label",{htmlFor:`${r}goal`,children:t("dialog.goal")}),(0,A.jsx)("textarea",{id:`${r}goal`,className:"pacer-input",rows:n?1:2,placeholder:t("dialog.goalHint"),"aria-invalid":o.length>Ne.goalChars,value:o,onChange:c=>e.edit({goal:c.target.value})}),n&&n.goal.trim()!==o.trim()&&(0,A.jsx)("p",{className:"pacer-small",children:t("dialog.goalChanged")})]}),n?.warning&&(0,A.jsx)(F,{tone:"warn",children:z(t,n.warning)}),s!==null&&(0,A.jsx)(F,{action:p,children:t("dialog.setAside")}),n&&(0,A.jsxs)("div",{className:"pacer-stacked pacer-brief",children:[(0,A.jsxs)("div",{className:"pacer-row",children:[(0,A.jsx)("label",{className:"pacer-grow",htmlFor:`${r}brief`,children:t("dialog.brief")}),(0,A.jsx)("span",{className:"pacer-small",children:t(a===n.text?"dialog.briefHint":"dialog.edited")})]}),(0,A.jsx)("textarea",{id:`${r}brief`,className:"pacer-input",spellCheck:!1,readOnly:i==="starting",value:a,onChange:c=>e.edit({text:c.target.value})})]})]})}var je=require("react/jsx-runtime");function pe({value:e,max:t,fill:r="model"}){return(0,je.jsx)("span",{className:"pacer-meter","aria-hidden":"true",children:e>0&&(0,je.jsx)("span",{"data-fill":r,style:{width:J(e,t)}})})}var L=require("react/jsx-runtime");function wt({view:e,onDismiss:t}){let{t:r}=l(),{progress:o,offer:n,last:a,blocked:s}=e,i=(0,L.jsx)(P.Button,{variant:"outline",size:"sm",onClick:t,children:r("dialog.dismiss")});return(0,L.jsxs)(L.Fragment,{children:[(0,L.jsxs)("div",{className:"pacer-stacked",children:[(0,L.jsxs)("div",{className:"pacer-row",children:[(0,L.jsx)("b",{className:"pacer-grow",children:r(`metric.${e.metric}`)}),(0,L.jsx)("span",{className:"pacer-small",children:o?r("dialog.progress",{used:fe(r,o.used),at:fe(r,o.armedAt)}):r("dialog.unmeasured")})]}),(0,L.jsx)(pe,{value:o?.used??0,max:o?.armedAt??0}),e.spent&&(0,L.jsx)("p",{className:"pacer-small",children:r("dialog.spent")})]}),n&&(0,L.jsx)(F,{action:i,children:z(r,n)}),s&&(0,L.jsx)(F,{tone:"warn",children:z(r,s)}),e.dryRun&&(0,L.jsx)(F,{children:r("dialog.dryRun")}),a&&(0,L.jsx)(F,{tone:a.kind==="failed"?"warn":"info",children:r("dialog.last",{time:se(r,a.at),text:z(r,a.text)})})]})}var v=require("react/jsx-runtime");function Br({edited:e,onDiscard:t}){let{t:r}=l(),[o,n]=(0,ee.useState)(!1);return(0,v.jsx)(P.Button,{onBlur:()=>n(!1),onClick:()=>e&&!o?n(!0):t(),children:(0,v.jsx)("span",{className:o?"pacer-bad":void 0,children:r(o?"dialog.discardEdits":"dialog.discard")})})}function yt({handoff:{data:e,failure:t},drafting:r,running:o,onClose:n}){let{t:a}=l(),s=(0,ee.useId)(),i=(0,ee.useRef)(null),{draft:p,text:c,setAside:d}=y(r.work),{busy:u,failure:f}=y(r.activity),{open:C,missing:O}=ie(),H=u??e?.pass;(0,ee.useEffect)(()=>{i.current?.showModal(),i.current?.querySelector("textarea")?.focus()},[]);async function He(){let et=await r.start();et&&await C(et)}return(0,v.jsxs)("dialog",{ref:i,className:"pacer-dialog","aria-labelledby":s,onClose:n,children:[(0,v.jsxs)("div",{className:"pacer-row",children:[(0,v.jsx)("h2",{id:s,className:"pacer-grow",children:a("dialog.title")}),(0,v.jsx)("button",{type:"button",className:"pacer-plain pacer-chip","aria-label":a("close"),onClick:()=>i.current?.close(),children:(0,v.jsx)(g,{name:"close"})})]}),(0,v.jsxs)("div",{className:"pacer-dialog-body",children:[!p&&(0,v.jsx)("p",{className:"pacer-muted",children:a("dialog.intro")}),t&&!f&&(0,v.jsx)($,{failure:t}),!e&&!t&&(0,v.jsx)(W,{}),e&&(0,v.jsx)(wt,{view:e,onDismiss:()=>r.send("handoff-dismiss")}),(0,v.jsx)(xt,{drafting:r})]}),o&&(0,v.jsx)(F,{children:a("dialog.running")}),O&&(0,v.jsx)(F,{tone:"error",children:a("link.missing")}),f&&(0,v.jsx)(F,{tone:"error",children:z(a,f.message)}),(0,v.jsxs)("div",{className:"pacer-row",children:[p&&!H&&(0,v.jsx)(Br,{edited:c!==p.text||d!==null,onDiscard:r.discard}),(0,v.jsxs)("span",{className:"pacer-grow pacer-row pacer-muted",role:"status",children:[H&&(0,v.jsx)(g,{name:"spinner"}),H&&a(`handoff.${H}`)]}),(0,v.jsx)(P.Button,{variant:p||H?"outline":"primary",disabled:H==="starting"||o&&!H,onClick:()=>H?r.send("handoff-cancel"):r.write(),children:a(H==="writing"?"cancel":p?"dialog.rewrite":"dialog.write")}),p&&(0,v.jsx)(P.Button,{variant:"primary",disabled:!!H||o||e?.dryRun===!0||c.trim()==="",onClick:He,children:a("dialog.start")})]})]})}var E=require("react/jsx-runtime"),kt={writing:["spinner","info"],starting:["spinner","info"],draft:["check","info"],offer:["forward","info"],failed:["alert","error"],blocked:["alert","warn"]};function Fr({progress:e}){let t=e?Math.min(1,e.used/e.armedAt):0;return(0,E.jsxs)("svg",{className:"pacer-icon pacer-ring",viewBox:"0 0 16 16","aria-hidden":"true",children:[(0,E.jsx)("circle",{cx:"8",cy:"8",r:"6",opacity:"0.25"}),(0,E.jsx)("circle",{cx:"8",cy:"8",r:"6",pathLength:"1",strokeDasharray:`${t} 1`,stroke:"var(--pacer-blue)"})]})}function St({side:e,link:t}){let{t:r}=l(),{open:o,missing:n}=ie(),a=r(n?"link.missing":`link.${e}`);return(0,E.jsxs)("button",{type:"button",className:"pacer-plain pacer-chip","aria-label":a,title:a,onClick:()=>o(t),children:[(0,E.jsx)(g,{name:n?"alert":e==="from"?"back":"forward"}),(0,E.jsx)("span",{className:"pacer-wide",children:a})]})}function Tt(e){let{t,drafts:r}=l(),o=Pe(e),n=r(e.sessionId),{busy:a,failure:s}=y(n.activity),{draft:i}=y(n.work),[p,c]=(0,Nt.useState)(!1),d=o.data;function u(){let C=a??d?.pass;return C||(i?"draft":d?.offer?"offer":s||d?.last?.kind==="failed"?"failed":d?.blocked?"blocked":void 0)}let f=u();return(0,E.jsxs)(E.Fragment,{children:[d?.from&&(0,E.jsx)(St,{side:"from",link:d.from}),d?.to&&(0,E.jsx)(St,{side:"to",link:d.to}),(0,E.jsxs)("button",{type:"button",className:"pacer-plain pacer-chip","data-pacer":"handoff","data-tone":f&&kt[f][1],"aria-haspopup":"dialog",onClick:()=>c(!0),children:[f?(0,E.jsx)(g,{name:kt[f][0]}):(0,E.jsx)(Fr,{progress:d?.progress??null}),t(f?`handoff.${f}`:"handoff"),!f&&d?.progress&&` ${_(d.progress.used,d.progress.armedAt)}`]}),f==="writing"&&(0,E.jsx)("button",{type:"button",className:"pacer-plain pacer-chip",onClick:()=>n.send("handoff-cancel"),children:t("cancel")}),p&&(0,E.jsx)(yt,{handoff:o,drafting:n,running:e.pulse?.running??!1,onClose:()=>c(!1)})]})}var Ee=require("react");var Ct=require("react");var Lr=3e4,Ue=Me("localStorage",`${R}.notify`,!1),Ke=Z(!1),Mt,Je=()=>"Notification"in window?Notification.permission:"denied";function be(){let e=y(Ue)&&Je()==="granted";return{on:e,refused:y(Ke),async toggle(){!e&&Je()==="default"&&await Notification.requestPermission(),Ke.set(Je()!=="granted"),Ue.set(!1),!e&&!Ke.get()&&Ue.set(!0)}}}function Pt(e,t,r){let{t:o,server:n}=l(),{on:a}=be(),{kind:s,tool:i,since:p}=r;(0,Ct.useEffect)(()=>{if(!a)return;let c=`${R} ${e} ${p}`;function d(){if(!document.hidden||Mt===c)return;Mt=c,new Notification(t,{body:o(`notify.${s}`,{tool:i}),tag:c}).addEventListener("click",()=>window.focus())}let u=setTimeout(d,p+Lr-n.now());return()=>clearTimeout(u)},[a,e,t,s,i,p,o,n])}var ne=require("react/jsx-runtime");function Et({sessionId:e,title:t,wait:r}){let{t:o,server:n}=l(),a=be(),[s,i]=(0,Ee.useState)(n.now);Pt(e,t,r),(0,Ee.useEffect)(()=>{let c=setInterval(()=>i(n.now()),500);return()=>clearInterval(c)},[n]);let p=Math.floor((s-r.since)/1e3);return(0,ne.jsxs)("span",{className:"pacer-tag pacer-wait","data-tone":"warn","data-pacer":"wait",children:[(0,ne.jsxs)("span",{className:"pacer-row",role:"timer",title:o(`notify.${r.kind}`,{tool:r.tool}),children:[(0,ne.jsx)(g,{name:"clock"}),o("wait",{time:p<1?"0s":m(p*1e3)})]}),(0,ne.jsx)("button",{type:"button",className:"pacer-plain","aria-label":o("notify.label"),"aria-pressed":a.on,title:o(a.refused?"notify.refused":"notify.hint"),onClick:a.toggle,children:(0,ne.jsx)(g,{name:a.refused?"alert":"bell"})})]})}var ve=require("react/jsx-runtime");function It(e){let{data:t}=y(l().server.status),r=t?.approval&&e.pulse?.wait;return!r&&!t?.summary?null:(0,ve.jsxs)("div",{className:"pacer pacer-header","data-pacer":"header",children:[r&&(0,ve.jsx)(Et,{sessionId:e.sessionId,title:e.title,wait:r}),t?.summary&&(0,ve.jsx)(Tt,{...e})]})}var Hr=async(e,t)=>{let r=await fetch(`api/${R}/${e}`,{method:"POST",headers:{"content-type":"application/json"},body:JSON.stringify(t)}),o=await r.json().catch(()=>null);if(typeof o=="object"&&o!==null&&"ok"in o)return o;throw new Error(`HTTP ${r.status}`)};function Ot(e){return"open"in e.sessions?async(t,r)=>{let o=e.get("connection");if(!o)throw new Error("dsh has no connection service");let n=await o.rpc.call(`/${R}`,t,r);if(!n.ok)throw new Error(n.error.message);return n.value}:Hr}function ce(e,t){try{return t()}catch(r){console.error(`${R}: could not set up ${e}`,r);return}}async function Rt(e,{sessionId:t,subagent:r}){let{sessions:o}=e,n=r&&{...r,childSessionId:t};if(!n&&!o.list.getSnapshot().byId[t]&&await o.refresh(),"open"in o)n?(await o.refreshSubagents(n.parentSessionId),o.openSubagent(n)):o.open(t);else{let a=e.get("uiWorkspace");if(!a)throw new Error("dsh has no uiWorkspace service");a.openSession(n??t)}}var _t=require("react");var At=e=>typeof e=="object"&&e!==null;function qe(e,t){return t.reduce((r,o)=>At(r)?r[o]:void 0,e.user)}function Bt(e,[t,...r],o){if(t===void 0)return o;let{[t]:n,...a}=At(e)?e:{},s=Bt(n,r,o);return s!==void 0?{...a,[t]:s}:Object.keys(a).length>0?a:void 0}function Ft(e,t){let r=Promise.resolve();return{get:()=>e.getSnapshot(),subscribe:o=>e.subscribe(o),write(o){let n=r.then(()=>t(o)).catch(()=>!1);return r=n,n}}}function Lt(e){let t=e.settingsScope.bind({namespace:Y});return Ft(t,async r=>{let[o]=r[0].path,n=t.getSnapshot().user?.[o],a=r.reduce((s,{path:i,value:p})=>Bt(s,i.slice(1),p),n);return await(a===void 0?t.unset(o):t.set(o,a)),r.every(({path:s,value:i})=>qe(t.getSnapshot(),s)===i)})}function Ht(e){let t=e.configForms.get(Y);return Ft(t,r=>t.mutate(r.map(({path:o,value:n})=>n===void 0?{op:"unset",path:[...o]}:{op:"set",path:[...o],value:n})))}function Dt(e,t){return t.kind!=="tool-result"?{id:e,state:"running",time:t.time,input:t.argsRaw??"",output:""}:{id:e,state:t.isError?"failed":"finished",time:t.callTime??t.time,input:t.call?.argsRaw??"",output:t.content.flatMap(r=>r.text??[]).join(`
`)}}var te=require("react/jsx-runtime"),Dr={tab:"conversation.view",header:"conversation.session.header.utilities",dock:"conversation.input.dock"};function $t(e,t){function r({t:n,children:a}){let s=(0,_t.useMemo)(()=>({...t,t:n}),[n]);return(0,te.jsx)(_e.Provider,{value:s,children:a})}function o(n,a){let s=()=>e.slots.register({...n,locale:R},a);return e.slots.inject(n.name,()=>ce(n.name,s)??(()=>{}))}return{session(n,a){let s=()=>e.locale.bind(R)("tab"),i={name:Dr[n],id:Y,order:20,...n==="tab"&&{label:s}};return o(i,function({t:c,sessionId:d,useProjection:u,useSessions:f}){let C=u(Y),O=f(H=>H.byId[d]?.displayTitle)??d;return(0,te.jsx)(r,{t:c,children:(0,te.jsx)(a,{sessionId:d,title:O,pulse:C},d)})})},tool(n,a){return o({name:"tool.call.toolview",key:Se+n},s=>(0,te.jsx)(r,{t:s.t,children:(0,te.jsx)(a,{sessionId:s.sessionId,verb:n,call:Dt(s.callId,s.block)})}))},settings(n){let a=(s,i,p)=>o({name:s,key:i},({t:c,view:d})=>(0,te.jsx)(r,{t:c,children:(0,te.jsx)(n,{form:p,view:d??"card"})}));e.inject(["settingsScope"],s=>{ce("settings",()=>s.effect(()=>a("settings.plugin.item",Y,Lt(s))))}),e.inject(["configForms"],s=>{let i=`${R}#${Y}`;ce("settings",()=>s.effect(()=>a("plugins.row.config",i,Ht(s))))})}}}var zt={language:"en-US",loading:"Loading…",retry:"Try again",cancel:"Cancel",close:"Close",turn:"Turn {n}",over:"{time} over","turns.one":"1 turn","turns.many":"{n} turns","calls.one":"1 call","calls.many":"{n} calls","waits.one":"Waited for you once","waits.many":"Waited for you {n} times","verb.estimate":"Time estimate","verb.start":"Start reflecting","verb.stop":"Stop reflecting","verb.shut":"Pause time reports","verb.waken":"Resume time reports","verb.status":"Time check","bubble.estimated":"Estimated {time}","bubble.failed":"Failed: {name}","call.running":"Running","call.finished":"Finished","call.failed":"Failed","call.window":"Reflected for","call.input":"Input","call.output":"Output","call.nothing":"None",tab:"Introspection","empty.title":"No turns yet","empty.text":"Send a message, and this tab shows where the time goes.",download:"Download JSON","bucket.model":"Model","bucket.tool":"Tools","bucket.introspect":"Introspection","bucket.human":"Waiting for you","glance.across":"across {turns}","glance.model":"The model took the largest share, {share}.","glance.tool":"Tools took the largest share, {share}.","glance.introspect":"Introspection took the largest share, {share}.","glance.human":"Waiting for you took the largest share, {share}.","tools.title":"Costliest tools","tools.none":"No finished turn has called a tool.","tools.more":"Show more","tools.fewer":"Show fewer","sense.title":"The agent’s estimates","sense.long":"It guesses too long","sense.short":"It guesses too short","sense.close":"It guesses about right","sense.unknown":"Too few to judge","sense.ratio":"A turn takes {ratio}× its estimate (median of the last {n}).","sense.needs":"Calibration needs three recent turns with an estimate.","sense.overran":"{overran} of {estimated} overran.","sense.dormant":"The agent has paused its time reports; turns are still timed.","state.active":"Active","state.dormant":"Dormant","budget.used":"Budget: {used} of {total}","budget.left":"{time} left","chart.title":"Time per turn","chart.estimate":"Estimate","chart.overrun":"Overrun","chart.cut":"Off the scale","turns.title":"Turns","turns.more":"Show older turns","turns.kept":"The latest {n} turns are kept in detail. The totals above cover all of them.","turn.estimated":"Estimated {estimate}, worked for {time}","turn.unestimated":"No estimate","turn.retry":"Retries took {time} of the model’s time","turn.compaction":"Compaction took {time} of the model’s time","turn.waken":"Resumed reports: {reason}","turn.noTools":"No tool calls","turn.reflection":"Introspection took {time}, of which {model} was the model.","reason.running":"Running","reason.aborted":"Stopped","reason.error":"Failed","reason.interrupted":"Interrupted","reason.blocked":"Blocked","reason.max-tokens":"Output limit","reports.title":"Reports sent to the agent","reports.none":"None yet. When a turn overruns its estimate, the next one opens with a report.","reports.more":"Show older reports","reports.about":"About","reports.actual":"Worked for","reports.outcome":"Outcome","outcome.pending":"Just sent","outcome.open":"Reflecting","outcome.completed":"Reflected for {time}","outcome.incomplete":"Reflection unfinished","outcome.not_started":"Did not reflect","outcome.aborted":"Went dormant",wait:"Waiting {time}","notify.label":"Notify me of long waits","notify.hint":"One notification in this browser when a wait passes 30 seconds in a hidden tab.","notify.refused":"This browser does not allow notifications from this page.","notify.approval":"{tool} is waiting for your approval.","notify.question":"{tool} is waiting for your answer.",handoff:"Handoff","handoff.writing":"Writing the brief…","handoff.starting":"Starting the successor…","handoff.draft":"Handoff draft","handoff.offer":"Handoff suggested","handoff.failed":"Handoff failed","handoff.blocked":"Handoff stopped","metric.total":"Tokens used","metric.context":"Context size","link.from":"Previous session","link.to":"Successor","link.open":"Open successor","link.handedOff":"Handed off.","link.continues":"The work continues in another session.","link.missing":"That session could not be opened.","dialog.title":"Hand off to a fresh session","dialog.intro":"A fresh agent takes over from a brief: your own words, the todos and changed files, and a summary. You can edit it before anything starts.","dialog.progress":"{used} of {at} tokens","dialog.unmeasured":"Not measured yet","dialog.spent":"This crossing is used up. The next comes after the context has dropped below the threshold.","dialog.dismiss":"Not now","dialog.dryRun":"Dry run is on: the brief holds the facts only, and no successor starts.","dialog.last":"Last attempt, {time}: {text}","dialog.running":"A turn is running. You can hand off when it ends.","dialog.goal":"Goal (optional)","dialog.goalHint":"Leave empty to continue your latest request","dialog.goalChanged":"This draft was written for another goal. Write it again to use this one.","dialog.brief":"Brief","dialog.briefHint":"The successor starts from this text","dialog.edited":"Edited · kept if you close this","dialog.setAside":"Your earlier edited text is kept.","dialog.restore":"Use that text","dialog.discard":"Discard","dialog.discardEdits":"Discard my edits?","dialog.write":"Write the brief","dialog.rewrite":"Write again","dialog.start":"Start the successor","settings.title":"Pacer","settings.about":"Time reports, approval-wait notices and handoffs.","line.approval":"Notices after {time}","line.introspect":"Reports at {share} over","line.tokens":"Handoff at {tokens} tokens","line.window":"Handoff at {share} of the window","line.off":"Everything is switched off.","settings.on":"On","settings.off":"Off","settings.overridden":"Overridden","settings.reset":"Reset","settings.resetField":"Reset {label}","settings.saving":"Saving…","settings.saved":"Saved","settings.refused":"dsh did not take this change. Its settings may be locked by another patch file.","settings.readOnly":"This dsh stores its settings read-only, so they cannot be changed here.","settings.unavailable":"dsh does not let this browser change settings. Open it on its own machine, or edit cordis.patch.yml.","settings.file":"The on/off switches and the language of text for the agent (locale: {locale}) are set in cordis.patch.yml.","unit.seconds":"sec","unit.tokens":"tokens","invalid.seconds":"Enter a number of seconds above 0.","invalid.percent":"Enter a percentage above 0.","invalid.tokens":"Enter a whole number of 1,000 or more, such as 200k or 20M.","approval.title":"Approval waits","approval.inForce":"The agent is told of a wait from {granted} if you allow, and from {rejected} if you reject ({basis}).","approval.fixed":"fixed","approval.cold":"still learning your pace","approval.learned":"learned; answers so far: {n}","approval.adaptive":"Adaptive","approval.adaptiveHint":"Learn how long you usually take to answer.","approval.duration":"Fixed duration","approval.durationHint":"Used while Adaptive is off.","introspect.title":"Introspection","introspect.rule":"The agent gets a report when a turn passes its estimate by both limits.","introspect.ratio":"Overrun share","introspect.ratioHint":"As a share of the estimate.","introspect.time":"Overrun time","introspect.timeHint":"Waiting for you does not count.","summary.title":"Handoff","summary.metric":"Metric","summary.totalHint":"Everything billed so far, cache included.","summary.contextHint":"What the model is sent now.","summary.threshold":"Threshold","summary.thresholdHint":"Hand off after the turn that reaches this.","summary.windowHint":"While empty, {share} of the model’s window.","summary.automatic":"Automatic","summary.confirm":"Ask first","summary.confirmHint":"Only suggest a handoff in the session’s header.","summary.dryRun":"Dry run","summary.dryRunHint":"Report what would happen, and start nothing."};var Wt={language:"zh-CN",loading:"加载中…",retry:"重试",cancel:"取消",close:"关闭",turn:"第 {n} 轮",over:"超出 {time}","turns.one":"1 轮","turns.many":"{n} 轮","calls.one":"1 次","calls.many":"{n} 次","waits.one":"等待你 1 次","waits.many":"等待你 {n} 次","verb.estimate":"预估用时","verb.start":"开始自省","verb.stop":"结束自省","verb.shut":"暂停用时报告","verb.waken":"恢复用时报告","verb.status":"查看用时","bubble.estimated":"预估 {time}","bubble.failed":"{name}失败","call.running":"运行中","call.finished":"已完成","call.failed":"失败","call.window":"本次自省","call.input":"输入","call.output":"输出","call.nothing":"无",tab:"自省","empty.title":"还没有轮次","empty.text":"发送一条消息后，这里会显示时间花在了哪里。",download:"下载 JSON","bucket.model":"模型","bucket.tool":"工具","bucket.introspect":"自省","bucket.human":"等待你","glance.across":"共 {turns}","glance.model":"模型用时最多，占 {share}。","glance.tool":"工具用时最多，占 {share}。","glance.introspect":"自省用时最多，占 {share}。","glance.human":"等待你的时间最多，占 {share}。","tools.title":"最耗时的工具","tools.none":"已结束的轮次都没有调用工具。","tools.more":"显示更多","tools.fewer":"收起","sense.title":"智能体的预估","sense.long":"预估偏长","sense.short":"预估偏短","sense.close":"预估基本准确","sense.unknown":"预估太少，暂无法判断","sense.ratio":"实际用时是预估的 {ratio} 倍（最近 {n} 次的中位数）。","sense.needs":"校准需要最近至少三轮带有预估。","sense.overran":"{estimated} 次预估中有 {overran} 次超时。","sense.dormant":"智能体已暂停用时报告，各轮仍在计时。","state.active":"活跃","state.dormant":"休眠","budget.used":"预算：已用 {used}，共 {total}","budget.left":"剩余 {time}","chart.title":"每轮用时","chart.estimate":"预估","chart.overrun":"超时","chart.cut":"超出刻度","turns.title":"轮次","turns.more":"显示更早的轮次","turns.kept":"仅保留最近 {n} 轮的明细，上方的合计包含全部轮次。","turn.estimated":"预估 {estimate}，实际工作 {time}","turn.unestimated":"没有预估","turn.retry":"模型用时中有 {time} 用于重试","turn.compaction":"模型用时中有 {time} 用于压缩","turn.waken":"恢复了报告：{reason}","turn.noTools":"没有调用工具","turn.reflection":"自省用时 {time}，其中模型占 {model}。","reason.running":"运行中","reason.aborted":"已停止","reason.error":"失败","reason.interrupted":"已中断","reason.blocked":"被拦截","reason.max-tokens":"达到输出上限","reports.title":"发给智能体的报告","reports.none":"暂无。某一轮超出预估后，下一轮开始时会收到报告。","reports.more":"显示更早的报告","reports.about":"针对","reports.actual":"实际工作","reports.outcome":"结果","outcome.pending":"刚刚发出","outcome.open":"正在自省","outcome.completed":"自省了 {time}","outcome.incomplete":"自省未结束","outcome.not_started":"未自省","outcome.aborted":"转入休眠",wait:"已等待 {time}","notify.label":"等待过久时通知我","notify.hint":"标签页在后台且等待超过 30 秒时，在此浏览器中通知一次。","notify.refused":"此浏览器不允许本页面发送通知。","notify.approval":"{tool} 正在等待你审批。","notify.question":"{tool} 正在等待你回答。",handoff:"交接","handoff.writing":"正在撰写简报…","handoff.starting":"正在启动后继会话…","handoff.draft":"交接草稿","handoff.offer":"建议交接","handoff.failed":"交接失败","handoff.blocked":"交接已停止","metric.total":"累计 token","metric.context":"上下文大小","link.from":"上一个会话","link.to":"后继会话","link.open":"打开后继会话","link.handedOff":"已交接。","link.continues":"工作已在另一个会话中继续。","link.missing":"无法打开该会话。","dialog.title":"交接给新会话","dialog.intro":"新的智能体将凭一份简报接手，其中有你的原话、待办、改动过的文件和一份摘要。启动之前你可以修改它。","dialog.progress":"{used} / {at} token","dialog.unmeasured":"尚未测得","dialog.spent":"本次越过阈值已处理。上下文回落到阈值以下后才会再次触发。","dialog.dismiss":"暂不交接","dialog.dryRun":"试运行已开启：简报只含事实，也不会启动后继会话。","dialog.last":"上次尝试（{time}）：{text}","dialog.running":"当前轮次仍在运行，结束后才能交接。","dialog.goal":"目标（可选）","dialog.goalHint":"留空则继续你最近的请求","dialog.goalChanged":"这份草稿是按另一个目标写的。重新撰写后才会使用新目标。","dialog.brief":"简报","dialog.briefHint":"后继会话将从这段文字开始","dialog.edited":"已修改 · 关闭后仍会保留","dialog.setAside":"你之前修改过的文字仍然保留着。","dialog.restore":"改用那份文字","dialog.discard":"丢弃","dialog.discardEdits":"确定丢弃我的修改？","dialog.write":"撰写简报","dialog.rewrite":"重新撰写","dialog.start":"启动后继会话","settings.title":"Pacer","settings.about":"用时报告、审批等待提示与会话交接。","line.approval":"等待 {time} 后提示","line.introspect":"超时 {share} 时报告","line.tokens":"{tokens} token 时交接","line.window":"达到窗口的 {share} 时交接","line.off":"所有功能都已关闭。","settings.on":"已开启","settings.off":"已关闭","settings.overridden":"已覆盖","settings.reset":"重置","settings.resetField":"重置{label}","settings.saving":"保存中…","settings.saved":"已保存","settings.refused":"dsh 没有接受这项修改，设置可能被其他补丁文件锁定。","settings.readOnly":"此 dsh 的设置为只读，无法在这里修改。","settings.unavailable":"dsh 不允许此浏览器修改设置。请在运行它的机器上打开，或编辑 cordis.patch.yml。","settings.file":"各功能的开关，以及发给智能体的文字所用的语言（locale: {locale}），在 cordis.patch.yml 中设置。","unit.seconds":"秒","unit.tokens":"token","invalid.seconds":"请输入大于 0 的秒数。","invalid.percent":"请输入大于 0 的百分比。","invalid.tokens":"请输入不小于 1,000 的整数，例如 200k 或 20M。","approval.title":"审批等待","approval.inForce":"你批准时等待满 {granted}、拒绝时等待满 {rejected}，就会告知智能体（{basis}）。","approval.fixed":"固定","approval.cold":"仍在学习你的节奏","approval.learned":"根据 {n} 次回答学得","approval.adaptive":"自适应","approval.adaptiveHint":"学习你通常多久作答。","approval.duration":"固定时长","approval.durationHint":"关闭自适应后使用。","introspect.title":"自省","introspect.rule":"某一轮超出预估的幅度同时达到两个下限时，智能体会收到报告。","introspect.ratio":"超时比例","introspect.ratioHint":"相对于预估的比例。","introspect.time":"超时时长","introspect.timeHint":"等待你的时间不计入。","summary.title":"交接","summary.metric":"计量方式","summary.totalHint":"至今计费的全部 token，含缓存。","summary.contextHint":"当前发给模型的内容。","summary.threshold":"阈值","summary.thresholdHint":"达到此值的那一轮结束后交接。","summary.windowHint":"留空时为模型窗口的 {share}。","summary.automatic":"自动","summary.confirm":"先询问","summary.confirmHint":"只在会话顶部建议交接。","summary.dryRun":"试运行","summary.dryRunHint":"只报告将会发生什么，不启动任何会话。"};var Re=require("react");var Ie=require("react");var k=require("react/jsx-runtime");function Oe({label:e,hint:t,setting:r,problem:o,onReset:n,children:a}){let{t:s}=l(),i=(0,Ie.useId)(),p=o??(r?.state==="refused"?s("settings.refused"):void 0);function c(){n?.(),r?.reset(),document.getElementById(i)?.focus()}return(0,k.jsxs)("div",{className:"pacer-row pacer-field",children:[(0,k.jsxs)("div",{className:"pacer-grow",children:[(0,k.jsxs)("div",{className:"pacer-row",children:[(0,k.jsx)("label",{htmlFor:i,children:e}),r?.overridden&&(0,k.jsxs)(k.Fragment,{children:[(0,k.jsx)("span",{className:"pacer-tag",children:s("settings.overridden")}),(0,k.jsx)("button",{type:"button",className:"pacer-plain pacer-small pacer-reset","aria-label":s("settings.resetField",{label:e}),disabled:r.disabled,onClick:c,children:s("settings.reset")})]}),(0,k.jsxs)("span",{className:"pacer-row pacer-small pacer-saved",role:"status",children:[!p&&r?.state==="saved"&&(0,k.jsx)(g,{name:"check"}),!p&&r?.state&&s(r.state==="saved"?"settings.saved":"settings.saving")]})]}),(0,k.jsx)("p",{id:`${i}hint`,className:"pacer-small",children:p?(0,k.jsx)("span",{className:"pacer-bad",role:"alert",children:p}):t})]}),a({id:i,"aria-describedby":`${i}hint`})]})}function xe({checked:e,onChange:t,...r}){return(0,k.jsx)(Oe,{...r,children:o=>(0,k.jsx)("button",{...o,type:"button",className:"pacer-plain pacer-switch",role:"switch","aria-checked":e,disabled:r.setting?.disabled,onClick:()=>t(!e)})})}function we({shown:e,unit:t,placeholder:r,disabled:o,parse:n,invalid:a,onSave:s,...i}){let[p,c]=(0,Ie.useState)(),d=o||i.setting.disabled,u=!d&&p?.rejected===!0;async function f(){if(!p)return;if(p.text.trim()===e)return c(void 0);let C=n(p.text);if(C===void 0)return c({...p,rejected:!0});await s(C)&&c(O=>O===p?void 0:O)}return(0,k.jsx)(Oe,{...i,problem:u?a:void 0,onReset:()=>c(void 0),children:C=>(0,k.jsxs)("span",{className:"pacer-number",children:[(0,k.jsx)("input",{...C,className:"pacer-input",inputMode:"decimal",autoComplete:"off",placeholder:r,disabled:d,"aria-invalid":u,value:d?e:p?.text??e,onChange:O=>c({text:O.target.value}),onKeyDown:O=>O.key==="Enter"&&!O.nativeEvent.isComposing&&f(),onBlur:f}),(0,k.jsx)("span",{className:"pacer-small",children:t})]})})}var _r=/^(\d+\.?\d*|\.\d+)$/,$r=/^(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?([km]?)$/i;var Qe=e=>e.normalize("NFKC").trim();function Ye(e,t){let r=Math.round(Number(e)*t);return _r.test(e)&&r>0&&Number.isSafeInteger(r)?r:void 0}var Ze=e=>Ye(Qe(e).replace(/ ?s$/,""),1e3);function Vt(e){let t=Ye(Qe(e).replace(/ ?%$/,""),1e4);return t&&t/1e6}function jt(e){let[,t="",r=""]=$r.exec(Qe(e).toLowerCase())??[];if(r===""&&t.includes("."))return;let o=Ye(t.replaceAll(",",""),{k:1e3,m:1e6}[r]??1);return o!==void 0&&o>=1e3?o:void 0}var Ut=require("react");function Q(e,t,...r){let{server:o}=l(),n=y(e),[a,s]=(0,Ut.useState)();async function i(...[p,...c]){s("saving");let d=await e.write([{path:t,value:p},...r.map((u,f)=>({path:u,value:c[f]}))]);return await o.refreshStatus(),s(d?"saved":"refused"),d}return{overridden:[t,...r].some(p=>qe(n,p)!==void 0),disabled:n.status!=="ready"||!n.writable,state:a,save:i,reset:()=>i()}}var w=require("react/jsx-runtime");function Kt({form:e,values:{mode:t,fixedMs:r,thresholds:o}}){let{t:n}=l(),a=Q(e,["approval","mode"],["approval","fixedMs"]),s=Q(e,["approval","mode"],["approval","fixedMs"]),i=be();return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsx)("p",{className:"pacer-small","data-pacer":"thresholds",children:n("approval.inForce",{granted:m(o.grantedMs),rejected:m(o.rejectedMs),basis:n(`approval.${o.basis}`,{n:o.samples})})}),(0,w.jsx)(xe,{label:n("approval.adaptive"),hint:n("approval.adaptiveHint"),setting:a,checked:t==="auto",onChange:p=>a.save(p?"auto":"fixed",r)}),(0,w.jsx)(we,{label:n("approval.duration"),hint:n("approval.durationHint"),setting:s,shown:String(r/1e3),unit:n("unit.seconds"),disabled:t==="auto",parse:Ze,invalid:n("invalid.seconds"),onSave:p=>s.save("fixed",p)}),(0,w.jsx)(xe,{label:n("notify.label"),hint:n("notify.hint"),problem:i.refused?n("notify.refused"):void 0,checked:i.on,onChange:i.toggle})]})}function Jt({form:e,values:t}){let{t:r}=l(),o=Q(e,["introspect","minOverrunRatio"]),n=Q(e,["introspect","minOverrunMs"]);return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsx)("p",{className:"pacer-small",children:r("introspect.rule")}),(0,w.jsx)(we,{label:r("introspect.ratio"),hint:r("introspect.ratioHint"),setting:o,shown:String(Number((t.minOverrunRatio*100).toFixed(4))),unit:"%",parse:Vt,invalid:r("invalid.percent"),onSave:o.save}),(0,w.jsx)(we,{label:r("introspect.time"),hint:r("introspect.timeHint"),setting:n,shown:String(t.minOverrunMs/1e3),unit:r("unit.seconds"),parse:Ze,invalid:r("invalid.seconds"),onSave:n.save})]})}function qt({form:e,values:t}){let{t:r}=l(),o=Q(e,["summary","metric"]),n=Q(e,["summary","thresholdTokens"]),a=Q(e,["summary","handoff","confirm"]),s=Q(e,["summary","dryRun"]),i=t.thresholdTokens??(t.metric==="total"?t.defaultTokens:void 0),p=_(t.thresholdRatio,1);return(0,w.jsxs)(w.Fragment,{children:[(0,w.jsx)(Oe,{label:r("summary.metric"),hint:r(`summary.${t.metric}Hint`),setting:o,children:c=>(0,w.jsxs)("select",{...c,className:"pacer-input",disabled:o.disabled,value:t.metric,onChange:d=>o.save(d.target.value),children:[(0,w.jsx)("option",{value:"total",children:r("metric.total")}),(0,w.jsx)("option",{value:"context",children:r("metric.context")})]})}),(0,w.jsx)(we,{label:r("summary.threshold"),hint:i===void 0?r("summary.windowHint",{share:p}):r("summary.thresholdHint"),setting:n,shown:i?.toLocaleString("en-US")??"",placeholder:r("summary.automatic"),unit:r("unit.tokens"),parse:jt,invalid:r("invalid.tokens"),onSave:n.save}),(0,w.jsx)(xe,{label:r("summary.confirm"),hint:r("summary.confirmHint"),setting:a,checked:t.handoff.confirm,onChange:a.save}),(0,w.jsx)(xe,{label:r("summary.dryRun"),hint:r("summary.dryRunHint"),setting:s,checked:t.dryRun,onChange:s.save})]})}var h=require("react/jsx-runtime");function zr(e,t){if(!t)return e("settings.about");let{approval:r,introspect:o,summary:n}=t,a=n?.thresholdTokens??(n?.metric==="total"?n.defaultTokens:void 0);return[r&&e("line.approval",{time:m(r.thresholds.grantedMs)}),o&&e("line.introspect",{share:_(o.minOverrunRatio,1)}),n&&(a===void 0?e("line.window",{share:_(n.thresholdRatio,1)}):e("line.tokens",{tokens:fe(e,a)}))].filter(Boolean).join(" · ")||e("line.off")}function Ge({name:e,children:t}){let{t:r}=l();return(0,h.jsxs)("section",{"data-pacer-section":e,children:[(0,h.jsxs)("div",{className:"pacer-row",children:[(0,h.jsx)("h3",{className:"pacer-grow",children:r(`${e}.title`)}),(0,h.jsx)("span",{className:"pacer-tag","data-tone":t?"good":void 0,children:r(t?"settings.on":"settings.off")})]}),t]})}function Qt({form:e}){let{t,server:r}=l(),{data:o,failure:n}=y(r.status),a=y(e);return(0,Re.useEffect)(()=>(r.refreshStatus(),e.subscribe(r.refreshStatus)),[r,e]),o?(0,h.jsxs)("div",{className:"pacer-settings",children:[n&&(0,h.jsx)($,{failure:n}),a.status==="loading"&&(0,h.jsx)(W,{}),a.status==="unavailable"&&(0,h.jsx)(F,{children:t("settings.unavailable")}),a.status==="ready"&&!a.writable&&(0,h.jsx)(F,{children:t("settings.readOnly")}),(0,h.jsx)(Ge,{name:"approval",children:o.approval&&(0,h.jsx)(Kt,{form:e,values:o.approval})}),(0,h.jsx)(Ge,{name:"introspect",children:o.introspect&&(0,h.jsx)(Jt,{form:e,values:o.introspect})}),(0,h.jsx)(Ge,{name:"summary",children:o.summary&&(0,h.jsx)(qt,{form:e,values:o.summary})}),(0,h.jsx)("p",{className:"pacer-small",children:t("settings.file",{locale:o.locale})})]}):n?(0,h.jsx)($,{failure:n}):(0,h.jsx)(W,{})}function Yt({form:e,view:t}){let{t:r,server:o}=l(),n=zr(r,y(o.status).data),[a,s]=(0,Re.useState)(!1);return t==="summary"?(0,h.jsx)("span",{children:n}):t==="page"?(0,h.jsx)("div",{className:"pacer","data-pacer":"settings",children:(0,h.jsx)(Qt,{form:e})}):(0,h.jsxs)("li",{className:"pacer pacer-card","data-pacer":"settings",children:[(0,h.jsxs)("button",{type:"button",className:"pacer-plain pacer-row","aria-expanded":a,onClick:()=>s(!a),children:[(0,h.jsxs)("span",{className:"pacer-grow",children:[(0,h.jsx)("b",{children:r("settings.title")}),(0,h.jsx)("span",{className:"pacer-muted",children:n})]}),(0,h.jsx)(g,{name:"chevron"})]}),a&&(0,h.jsx)(Qt,{form:e})]})}var Zt=`.pacer-card {
  border: 1px solid var(--pacer-line);
  border-radius: 12px;
  background: var(--dsw-alias-bg-layer-3);
  list-style: none;
}
.pacer-card:has(> [aria-expanded='true']) {
  background: var(--dsw-alias-bg-layer-2);
}
.pacer-card > button {
  width: 100%;
  padding: 14px 16px;
  border-radius: 12px;
}
.pacer-card > button b {
  display: block;
  margin-bottom: 4px;
  font-size: 15px;
  font-weight: 600;
}
.pacer-card > :not(button) {
  margin: 0 16px 14px;
}
.pacer-settings {
  display: grid;
  gap: 12px;
}
.pacer-settings > :is(section, p) {
  padding-top: 14px;
  border-top: 1px solid var(--pacer-line);
}
.pacer-settings h3 {
  font-size: 14px;
  font-weight: 600;
}
.pacer-field {
  gap: 16px;
  margin-top: 12px;
}
.pacer-field label {
  font-weight: 500;
}
.pacer-reset {
  text-decoration: underline;
  text-underline-offset: 3px;
}
.pacer-saved {
  gap: 2px;
}
.pacer-saved > svg {
  color: var(--pacer-green);
}
.pacer-field :is(input, select) {
  flex: none;
  width: 156px;
  height: 34px;
}
.pacer-field option {
  background: var(--dsw-alias-bg-layer-2);
}
.pacer-number {
  position: relative;
}
.pacer-number > input {
  padding-right: 54px;
}
.pacer-number > span {
  position: absolute;
  top: 8px;
  right: 12px;
  pointer-events: none;
}
.pacer-switch {
  flex: none;
  width: 36px;
  height: 20px;
  padding: 2px;
  border-radius: 10px;
  background: var(--dsw-alias-label-caption);
}
.pacer-switch::before {
  content: '';
  display: block;
  width: 16px;
  height: 16px;
  border-radius: 50%;
  background: #fff;
  transition: translate 0.12s;
}
.pacer-switch[aria-checked='true'] {
  background: var(--pacer-blue);
}
.pacer-switch[aria-checked='true']::before {
  translate: 16px;
}
`;var ue=require("react");var ye=["model","tool","introspect","human"],D=(e,t)=>e[`${t}Ms`],re=e=>e.modelMs+e.toolMs+e.introspectMs,B=e=>re(e)+e.humanMs,le=e=>ye.filter(t=>D(e,t)>0);var de=require("react");var I=require("react/jsx-runtime");function Xe({fill:e}){return(0,I.jsx)("span",{className:"pacer-swatch","data-fill":e})}function Ae({buckets:e}){return(0,I.jsx)("span",{className:"pacer-meter pacer-split","aria-hidden":"true",children:le(e).map(t=>(0,I.jsx)("span",{"data-fill":t,style:{flexGrow:D(e,t)}},t))})}function Be({buckets:e}){let{t}=l();return(0,I.jsx)("dl",{className:"pacer-figures",children:ye.map(r=>(0,I.jsxs)("div",{"data-bucket":r,children:[(0,I.jsxs)("dt",{className:"pacer-row pacer-small",children:[(0,I.jsx)(Xe,{fill:r}),t(`bucket.${r}`)]}),(0,I.jsxs)("dd",{children:[(0,I.jsx)("b",{children:D(e,r)>0?m(D(e,r)):"0s"})," ",(0,I.jsx)("span",{className:"pacer-small",children:_(D(e,r),B(e))})]})]},r))})}function ke({tools:e,fill:t="tool"}){let{t:r}=l(),o=Math.max(0,...e.map(n=>n.ms));return(0,I.jsx)("ul",{className:"pacer-tools",children:e.map(n=>(0,I.jsxs)("li",{children:[(0,I.jsx)("code",{title:n.name,children:n.name}),(0,I.jsx)(pe,{value:n.ms,max:o,fill:t}),(0,I.jsx)("span",{className:"pacer-small",children:ae(r,"calls",n.calls)}),(0,I.jsx)("span",{children:m(n.ms)})]},n.name))})}var V=require("react/jsx-runtime");function Gt({bar:e,index:t,bars:r}){let{t:o}=l(),n=a=>`calc(${J(a+.5,r)} + min(${J(.5,r)}, 24px))`;return(0,V.jsxs)("div",{className:"pacer-tip","aria-hidden":"true",style:t<r/2?{left:n(t)}:{right:n(r-1-t)},children:[(0,V.jsxs)("b",{className:"pacer-row",children:[(0,V.jsx)("span",{className:"pacer-grow",children:o("turn",{n:e.turn})}),m(B(e))]}),le(e).map(a=>(0,V.jsxs)("span",{className:"pacer-row",children:[(0,V.jsx)(Xe,{fill:a}),(0,V.jsx)("span",{className:"pacer-grow pacer-muted",children:o(`bucket.${a}`)}),m(D(e,a))]},a)),e.estimateMs!==null&&(0,V.jsxs)("span",{className:"pacer-row",children:[(0,V.jsx)("span",{className:"pacer-grow pacer-muted",children:o("chart.estimate")}),m(e.estimateMs)]}),e.overrunMs!==null&&(0,V.jsx)("span",{className:"pacer-bad",children:o("over",{time:m(e.overrunMs)})})]})}var Vr=4,jr=[...[.1,.2,.4,.6,1,2,4,6,8,10,16,20,30,40].map(e=>e*1e3),...[1,1.5,2,3,4,6,8,10,16,20,30,40,60,90].map(e=>e*6e4),...[2,3,4,6,8,12,16,24].map(e=>e*36e5)],Xt=864e5,er=(e,t)=>e.toSorted((r,o)=>r-o)[Math.floor(t*(e.length-1))]??0;function tr(e){let t=Math.max(er(e.map(re),.9),er(e.map(B),.5)),r=e.flatMap(n=>[re(n),B(n),n.estimateMs??0]),o=Math.max(0,...r.filter(n=>n<=Vr*t));return jr.find(n=>n>o)??(Math.floor(o/Xt)+1)*Xt}var x=require("react/jsx-runtime"),Ur=16,Kr=(0,de.memo)(function({bar:t,topMs:r,labelled:o,tabStop:n,onPoint:a,onChoose:s}){let{t:i}=l(),p=[i("turn",{n:t.turn}),m(B(t)),...t.overrunMs===null?[]:[i("over",{time:m(t.overrunMs)})]];return(0,x.jsxs)("button",{type:"button",className:"pacer-plain pacer-bar","aria-label":p.join(", "),tabIndex:n?0:-1,"data-label":o?t.turn:void 0,onPointerEnter:()=>a(t.turn),onFocus:()=>a(t.turn),onClick:()=>s(t.turn),children:[(0,x.jsx)("span",{className:"pacer-stack","data-cut":B(t)>r,children:le(t).map(c=>(0,x.jsx)("span",{"data-fill":c,style:{height:J(D(t,c),r)}},c))}),t.estimateMs!==null&&(0,x.jsx)("span",{className:"pacer-estimate","data-cut":t.estimateMs>r,style:{bottom:J(t.estimateMs,r)}}),t.overrunMs!==null&&(0,x.jsx)("span",{className:"pacer-flag",style:{bottom:J(B(t),r)}})]})});function Jr(e){let t=[...e.currentTarget.querySelectorAll("button")],r=t.findIndex(a=>a===e.target),n={ArrowLeft:r-1,ArrowRight:r+1,Home:0,End:t.length-1}[e.key];n!==void 0&&(e.preventDefault(),t[n]?.focus())}function rr({bars:e,onChoose:t}){let{t:r}=l(),[o,n]=(0,de.useState)(),a=(0,de.useMemo)(()=>tr(e),[e]),s=[1,2,5,10].find(c=>e.length/c<=Ur)??20,i=e.findIndex(c=>c.turn===o),p=e[i];return(0,x.jsxs)("section",{className:"pacer-panel","data-pacer":"chart",children:[(0,x.jsxs)("div",{className:"pacer-row pacer-legend",children:[(0,x.jsx)("h3",{className:"pacer-grow",children:r("chart.title")}),(0,x.jsxs)("span",{className:"pacer-row pacer-small",children:[(0,x.jsx)("span",{className:"pacer-estimate"}),r("chart.estimate")]}),(0,x.jsxs)("span",{className:"pacer-row pacer-small",children:[(0,x.jsx)("span",{className:"pacer-flag"}),r("chart.overrun")]}),e.some(c=>B(c)>a)&&(0,x.jsxs)("span",{className:"pacer-row pacer-small",children:[(0,x.jsx)("span",{className:"pacer-swatch","data-fill":"model","data-cut":!0}),r("chart.cut")]})]}),(0,x.jsxs)("div",{className:"pacer-chart",children:[(0,x.jsxs)("div",{className:"pacer-axis pacer-small","aria-hidden":"true",children:[(0,x.jsx)("span",{children:m(a)}),(0,x.jsx)("span",{children:m(a/2)}),(0,x.jsx)("span",{children:"0"})]}),(0,x.jsxs)("div",{className:"pacer-plot",role:"toolbar","aria-label":r("chart.title"),onKeyDown:Jr,onPointerLeave:()=>n(void 0),onBlur:()=>n(void 0),children:[e.map(c=>(0,x.jsx)(Kr,{bar:c,topMs:a,labelled:c.turn%s===0,tabStop:c===(p??e.at(-1)),onPoint:n,onChoose:t},c.turn)),p&&(0,x.jsx)(Gt,{bar:p,index:i,bars:e.length})]})]})]})}var or=require("react");var oe=require("react/jsx-runtime");function nr({sessionId:e}){let{t,server:r}=l(),[o,n]=(0,or.useState)();async function a(){let s=await r.ask("archive",{sessionId:e});if(n(s.ok?void 0:s),!s.ok)return;let i=document.createElement("a");i.href=URL.createObjectURL(new Blob([JSON.stringify(s.value,null,2)],{type:"application/json"})),i.download=`time-introspect-${e}.json`,i.click(),URL.revokeObjectURL(i.href)}return(0,oe.jsxs)(oe.Fragment,{children:[o&&(0,oe.jsx)("span",{className:"pacer-bad",role:"alert",children:z(t,o.message)}),(0,oe.jsx)(P.Button,{variant:"outline",size:"sm",icon:(0,oe.jsx)(g,{name:"download"}),onClick:a,children:t("download")})]})}var j=require("react/jsx-runtime");function qr({totals:e,running:t}){let r=o=>e[o]+(t?.[o]??0);return{modelMs:r("modelMs"),toolMs:r("toolMs"),introspectMs:r("introspectMs"),humanMs:r("humanMs")}}function ar({sessionId:e,overview:t}){let{t:r}=l(),o=qr(t),n=ye.reduce((a,s)=>D(o,s)>D(o,a)?s:a);return(0,j.jsxs)("section",{className:"pacer-glance","data-pacer":"glance",children:[(0,j.jsxs)("div",{className:"pacer-row",children:[(0,j.jsxs)("h2",{className:"pacer-grow",children:[(0,j.jsx)("b",{children:m(B(o))})," ",(0,j.jsx)("span",{className:"pacer-muted",children:r("glance.across",{turns:ae(r,"turns",t.turns+(t.running?1:0))})})]}),(0,j.jsx)(nr,{sessionId:e})]}),(0,j.jsx)("p",{children:r(`glance.${n}`,{share:_(D(o,n),B(o))})}),(0,j.jsx)(Ae,{buckets:o}),(0,j.jsx)(Be,{buckets:o})]})}var pr=require("react");var S=require("react/jsx-runtime"),sr=5,ir=1.25;function cr({tools:e}){let{t}=l(),[r,o]=(0,pr.useState)(!1);return(0,S.jsxs)("section",{className:"pacer-panel","data-pacer":"tools",children:[(0,S.jsxs)("div",{className:"pacer-row",children:[(0,S.jsx)("h3",{className:"pacer-grow",children:t("tools.title")}),e.length>sr&&(0,S.jsx)("button",{type:"button",className:"pacer-plain pacer-small","aria-expanded":r,onClick:()=>o(!r),children:t(r?"tools.fewer":"tools.more")})]}),e.length>0?(0,S.jsx)(ke,{tools:r?e:e.slice(0,sr)}):(0,S.jsx)("p",{className:"pacer-muted",children:t("tools.none")})]})}function Qr(e,{medianRatio:t}){return t>ir?e("sense.short"):e(t<1/ir?"sense.long":"sense.close")}function Yr(e){return e<.01?"<0.01":String(Number(e.toFixed(e<1?2:1)))}function lr({overview:{calibration:e,dormant:t,budget:r,bars:o}}){let{t:n}=l(),a=o.filter(p=>p.estimateMs!==null).length,s=o.filter(p=>p.overrunMs!==null).length,i=r?r.totalMs-r.usedMs:0;return(0,S.jsxs)("section",{className:"pacer-panel","data-pacer":"sense",children:[(0,S.jsxs)("div",{className:"pacer-row",children:[(0,S.jsx)("h3",{className:"pacer-grow",children:n("sense.title")}),(0,S.jsxs)("span",{className:"pacer-tag","data-tone":t?void 0:"good",children:[(0,S.jsx)(g,{name:t?"moon":"check"}),n(t?"state.dormant":"state.active")]})]}),(0,S.jsxs)("div",{children:[(0,S.jsx)("p",{className:"pacer-verdict",children:e?Qr(n,e):n("sense.unknown")}),(0,S.jsxs)("p",{className:"pacer-small",children:[e?n("sense.ratio",{ratio:Yr(e.medianRatio),n:e.turns}):n("sense.needs")," ",a>0&&n("sense.overran",{overran:s,estimated:a})," ",t&&n("sense.dormant")]})]}),r&&(0,S.jsxs)("div",{className:"pacer-budget","data-pacer":"budget",children:[(0,S.jsxs)("div",{className:"pacer-row",children:[(0,S.jsx)("span",{className:"pacer-grow",children:n("budget.used",{used:m(r.usedMs),total:m(r.totalMs)})}),(0,S.jsx)("span",{className:i<0?"pacer-bad":"pacer-small",children:n(i<0?"over":"budget.left",{time:m(Math.abs(i))})})]}),(0,S.jsx)(pe,{value:r.usedMs,max:r.totalMs,fill:i<0?"over":"model"})]})]})}var Fe=require("react");var Zr=50;function Le(e){let[t,r]=(0,Fe.useState)(0),o=Math.min(Ne.pageSize,Math.max(e,t)),n=(0,Fe.useCallback)(a=>r(s=>Math.max(s,a)),[]);return{limit:o,reach:n,showMore:()=>n(o+Zr)}}var b=require("react/jsx-runtime"),Gr={pending:["clock","info"],open:["spinner","info"],completed:["check","good"],incomplete:["alert","warn"],not_started:["dash"],aborted:["moon"]};function Xr({report:e,onChoose:t}){let{t:r}=l(),[o,n]=Gr[e.outcome];return(0,b.jsxs)("tr",{children:[(0,b.jsx)("td",{children:(0,b.jsx)("button",{type:"button",className:"pacer-plain",onClick:()=>t(e.aboutTurn),children:r("turn",{n:e.aboutTurn})})}),(0,b.jsx)("td",{children:m(e.estimate_ms)}),(0,b.jsxs)("td",{children:[m(e.actual_ms)," ",(0,b.jsxs)("span",{className:"pacer-small",children:["+",_(e.overrun_ms,e.estimate_ms)]})]}),(0,b.jsx)("td",{children:(0,b.jsxs)("span",{className:"pacer-tag","data-tone":n,children:[(0,b.jsx)(g,{name:o}),r(`outcome.${e.outcome}`,{time:m(e.introspection_ms)})]})})]})}function dr({sessionId:e,revision:t,pageSize:r,onChoose:o}){let{t:n}=l(),{limit:a,showMore:s}=Le(r),{data:i,failure:p}=U("reports",{sessionId:e,limit:a},{revision:t});return(0,b.jsxs)("section",{className:"pacer-section","data-pacer":"reports",children:[(0,b.jsx)("h3",{children:n("reports.title")}),p&&(0,b.jsx)($,{failure:p}),!i&&!p&&(0,b.jsx)(W,{}),i?.items.length===0&&(0,b.jsx)("p",{className:"pacer-muted",children:n("reports.none")}),i&&i.items.length>0&&(0,b.jsxs)("table",{className:"pacer-list",children:[(0,b.jsx)("thead",{className:"pacer-small",children:(0,b.jsxs)("tr",{children:[(0,b.jsx)("th",{children:n("reports.about")}),(0,b.jsx)("th",{children:n("chart.estimate")}),(0,b.jsx)("th",{children:n("reports.actual")}),(0,b.jsx)("th",{children:n("reports.outcome")})]})}),(0,b.jsx)("tbody",{children:i.items.map(c=>(0,b.jsx)(Xr,{report:c,onChoose:o},c.turn))})]}),i?.more&&(0,b.jsx)(P.Button,{size:"sm",onClick:s,children:n("reports.more")})]})}var me=require("react");var M=require("react/jsx-runtime"),eo=["running","aborted","error","interrupted","blocked","max-tokens"];function to(e,t){let r=eo.find(o=>o===t);return r?e(`reason.${r}`):t}function ro({turn:e}){let{t}=l(),r=n=>({time:m(n)}),o=[e.estimateMs===null?t("turn.unestimated"):t("turn.estimated",{estimate:m(e.estimateMs),...r(re(e))}),e.waits>0&&ae(t,"waits",e.waits),e.retryMs>0&&t("turn.retry",r(e.retryMs)),e.compactionMs>0&&t("turn.compaction",r(e.compactionMs)),e.wakenReason!==null&&t("turn.waken",{reason:e.wakenReason})];return(0,M.jsxs)("div",{className:"pacer-details",children:[(0,M.jsx)(Be,{buckets:e}),(0,M.jsx)("p",{className:"pacer-small pacer-grow",children:o.filter(Boolean).join(" · ")}),e.tools.length>0?(0,M.jsx)(ke,{tools:e.tools}):(0,M.jsx)("p",{className:"pacer-small",children:t("turn.noTools")}),e.introspectMs>0&&(0,M.jsx)("p",{className:"pacer-small",children:t("turn.reflection",{model:m(e.reflection.modelMs),...r(e.introspectMs)})}),e.reflection.tools.length>0&&(0,M.jsx)(ke,{tools:e.reflection.tools,fill:"introspect"})]})}function mr({turn:e,choice:t}){let{t:r}=l(),[o,n]=(0,me.useState)({open:!1}),a=t&&t!==o.choice?!0:o.open,s=(0,me.useRef)(null);return(0,me.useEffect)(()=>{t&&(s.current?.focus({preventScroll:!0}),s.current?.parentElement?.scrollIntoView({block:"center"}))},[t]),(0,M.jsxs)("li",{"data-pacer-turn":e.turn,children:[(0,M.jsxs)("button",{ref:s,type:"button",className:"pacer-plain pacer-turn","aria-expanded":a,onClick:()=>n({open:!a,choice:t}),children:[(0,M.jsx)("b",{children:r("turn",{n:e.turn})}),(0,M.jsxs)("span",{className:"pacer-row",children:[(0,M.jsx)("span",{className:"pacer-small",children:se(r,e.startedAt)}),e.reason!=="completed"&&(0,M.jsx)("span",{className:"pacer-tag","data-tone":e.reason==="running"?"info":void 0,children:to(r,e.reason)}),e.overrunMs!==null&&(0,M.jsx)("span",{className:"pacer-tag","data-tone":"error",children:r("over",{time:m(e.overrunMs)})})]}),(0,M.jsx)(Ae,{buckets:e}),(0,M.jsx)("span",{children:m(B(e))}),(0,M.jsx)(g,{name:"chevron"})]}),a&&(0,M.jsx)(ro,{turn:e})]})}var K=require("react/jsx-runtime");function ur({sessionId:e,overview:{turns:t,bars:r,running:o},limit:n,choice:a,onMore:s}){let{t:i}=l(),{data:p,failure:c}=U("turns",{sessionId:e,limit:n},{revision:t}),d=p?.items.filter(u=>u.turn!==o?.turn)??[];return(0,K.jsxs)("section",{className:"pacer-section","data-pacer":"turns",children:[(0,K.jsx)("h3",{children:i("turns.title")}),c&&(0,K.jsx)($,{failure:c}),p?(0,K.jsx)("ul",{className:"pacer-list",children:[...o?[o]:[],...d].map(u=>(0,K.jsx)(mr,{turn:u,choice:a?.turn===u.turn?a:void 0},u.turn))}):!c&&(0,K.jsx)(W,{}),p?.more&&(0,K.jsx)(P.Button,{size:"sm",onClick:s,children:i("turns.more")}),p?.more===!1&&t>r.length&&(0,K.jsx)("p",{className:"pacer-small",children:i("turns.kept",{n:r.length})})]})}var N=require("react/jsx-runtime"),oo=e=>e.running?document.hidden?3e4:2e3:void 0;function no({sessionId:e,overview:t}){let{running:r,turns:o,pageSize:n}=t,a=(0,ue.useMemo)(()=>r?[...t.bars,r]:t.bars,[t.bars,r]),{limit:s,showMore:i,reach:p}=Le(n),[c,d]=(0,ue.useState)(),u=(0,ue.useCallback)(f=>{p(a.filter(C=>C.turn>=f).length),d({turn:f})},[a,p]);return(0,N.jsxs)(N.Fragment,{children:[(0,N.jsx)(ar,{sessionId:e,overview:t}),(0,N.jsxs)("div",{className:"pacer-pair",children:[(0,N.jsx)(cr,{tools:t.tools}),(0,N.jsx)(lr,{overview:t})]}),(0,N.jsx)(rr,{bars:a,onChoose:u}),(0,N.jsx)(ur,{sessionId:e,overview:t,limit:s,choice:c,onMore:i}),(0,N.jsx)(dr,{sessionId:e,revision:`${o} ${r&&re(r)}`,pageSize:n,onChoose:u})]})}function fr({sessionId:e,pulse:t}){let{t:r}=l(),o=`${t?.revision} ${t?.wait?.since}`,{data:n,failure:a}=U("overview",{sessionId:e},{revision:o,again:oo}),s=n&&n.turns===0&&!n.running;return(0,N.jsx)("div",{className:"pacer pacer-tab","data-pacer":"tab","data-conversation-composer-overlay":"",children:(0,N.jsxs)("div",{className:"pacer-page",children:[a&&(0,N.jsx)($,{failure:a}),!n&&!a&&(0,N.jsx)(W,{}),s&&(0,N.jsxs)("div",{className:"pacer-empty",children:[(0,N.jsx)(g,{name:"clock"}),(0,N.jsx)("h2",{className:"pacer-verdict",children:r("empty.title")}),(0,N.jsx)("p",{className:"pacer-muted",children:r("empty.text")})]}),n&&!s&&(0,N.jsx)(no,{sessionId:e,overview:n})]})})}var gr=`.pacer-tab {
  height: 100%;
  padding: 24px 28px calc(var(--dsh-composer-height, 152px) + 24px);
  overflow: auto;
  scroll-padding-bottom: var(--dsh-composer-height, 152px);
}
.pacer-page {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 12px;
  max-width: 920px;
  margin: 0 auto;
  container-type: inline-size;
}
.pacer-page :is(h3, b),
.pacer-verdict {
  font-weight: 500;
}
.pacer-verdict {
  font-size: 16px;
  line-height: 26px;
}
.pacer-empty {
  display: grid;
  justify-items: center;
  gap: 4px;
  padding-top: 16vh;
  text-align: center;
}
.pacer-empty > svg {
  width: 32px;
  height: 32px;
  color: var(--dsw-alias-label-caption);
  stroke-width: 1;
}
.pacer-glance {
  padding-bottom: 10px;
  font-size: 14px;
}
.pacer-glance h2 b {
  margin-right: 4px;
  font-size: 28px;
  line-height: 36px;
}
.pacer-glance .pacer-split {
  gap: 2px;
  height: 14px;
  margin: 14px 0 12px;
  border-radius: 5px;
}
.pacer-split:not(:empty) {
  background: none;
}
.pacer-figures {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 12px;
  white-space: nowrap;
}
.pacer-figures dd {
  padding-left: 18px;
}
.pacer-glance dd b {
  font-size: 16px;
  line-height: 26px;
}
.pacer-swatch {
  flex: none;
  width: 10px;
  height: 10px;
  border-radius: 3px;
}
.pacer-pair {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(280px, 1fr));
  gap: 12px;
}
.pacer-panel,
.pacer-list {
  border: 1px solid var(--pacer-line);
  border-radius: 12px;
}
.pacer-panel {
  display: flex;
  flex-direction: column;
  gap: 10px;
  padding: 14px 16px;
}
.pacer-budget {
  display: grid;
  gap: 6px;
  margin-top: auto;
}
.pacer-tools {
  display: grid;
  grid-template-columns: fit-content(45%) minmax(16px, 1fr) auto auto;
  align-items: center;
  gap: 4px 12px;
  text-align: right;
  white-space: nowrap;
}
.pacer-tools li {
  display: contents;
}
.pacer-tools code {
  overflow: hidden;
  font: var(--pacer-mono);
  text-align: left;
  text-overflow: ellipsis;
}
.pacer-legend {
  gap: 16px;
}
.pacer-chart {
  display: flex;
  gap: 8px;
  height: 172px;
  padding: 14px 0 20px;
}
.pacer-axis {
  display: flex;
  flex-direction: column;
  justify-content: space-between;
  margin: -9px 0;
  text-align: right;
  white-space: nowrap;
}
.pacer-plot {
  position: relative;
  display: flex;
  flex: 1;
  min-width: 0;
  border-bottom: 1px solid var(--dsw-alias-border-l4);
  background: linear-gradient(var(--pacer-hover) 1px, transparent 0) 0 0 / 100% 50%;
}
.pacer-bar {
  position: relative;
  flex: 1;
  min-width: 0;
}
.pacer-bar:hover {
  background: var(--pacer-hover);
}
.pacer-bar > span,
.pacer-bar[data-label]::after {
  position: absolute;
  left: 50%;
  translate: -50%;
}
.pacer-bar[data-label]::after {
  content: attr(data-label);
  top: calc(100% + 4px);
  color: var(--pacer-muted);
  font-size: 12px;
}
.pacer-stack {
  top: 0;
  display: flex;
  flex-direction: column-reverse;
  width: min(70%, 32px);
  height: 100%;
  overflow: hidden;
}
.pacer-stack > span {
  flex: none;
}
.pacer-stack > :first-child {
  min-height: 1px;
}
.pacer-stack > :last-child {
  border-radius: 3px 3px 0 0;
}
.pacer-stack[data-cut='true'] {
  mask: linear-gradient(#000 5px, #0000 0 8px, #000 0 12px, #0000 0 15px, #000 0);
}
.pacer-swatch[data-cut] {
  height: 14px;
  border-radius: 0;
  mask: linear-gradient(#000 2px, #0000 0 4px, #000 0 6px, #0000 0 8px, #000 0);
}
.pacer-estimate {
  width: 14px;
  margin-bottom: -1px;
  border-top: 2px solid var(--pacer-text);
}
.pacer-bar > .pacer-estimate {
  width: min(100%, 44px);
}
.pacer-estimate[data-cut='true'] {
  border-top-style: dotted;
  opacity: 0.5;
}
.pacer-flag {
  width: 9px;
  height: 7px;
  background: var(--pacer-red);
  clip-path: polygon(0 0, 100% 0, 50% 100%);
}
.pacer-bar > .pacer-flag {
  margin-bottom: 4px;
  pointer-events: none;
}
.pacer-tip {
  position: absolute;
  top: -8px;
  z-index: 1;
  display: grid;
  width: 190px;
  margin: 0 6px;
  padding: 8px 12px;
  border: 1px solid var(--pacer-line);
  border-radius: 12px;
  background: var(--dsw-alias-bg-layer-2);
  box-shadow: var(--dsw-shadow-lv2);
  font-size: 12px;
  pointer-events: none;
}
.pacer-section {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 8px;
  margin-top: 12px;
}
.pacer-section > button {
  justify-self: center;
}
.pacer-list {
  overflow: hidden;
  border-spacing: 0;
}
.pacer-list > li + li,
.pacer-list td {
  border-top: 1px solid var(--pacer-line);
}
.pacer-list :is(th, td) {
  padding: 8px 16px;
  font-weight: 400;
  text-align: left;
}
.pacer-list td button {
  font-weight: 500;
}
.pacer-list td button:hover {
  text-decoration: underline;
}
.pacer-turn {
  display: grid;
  grid-template-columns: 64px minmax(max-content, 1fr) minmax(0, 28%) 60px 14px;
  align-items: center;
  gap: 12px;
  width: 100%;
  padding: 10px 16px;
  white-space: nowrap;
}
.pacer-turn > :nth-child(4) {
  text-align: right;
}
.pacer-turn:hover {
  background: var(--pacer-hover);
}
.pacer .pacer-turn:focus-visible {
  border-radius: 11px;
  outline-offset: -2px;
}
.pacer-details {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 10px;
  padding: 6px 42px 16px 16px;
}
@container (width < 480px) {
  .pacer-figures {
    grid-template-columns: 1fr 1fr;
  }
}
`;var hr=`.pacer {
  --pacer-text: var(--dsw-alias-label-primary);
  --pacer-muted: var(--dsw-alias-label-secondary);
  --pacer-line: var(--dsw-alias-border-l2);
  --pacer-well: var(--dsw-alias-bg-module-platform);
  --pacer-hover: var(--dsw-alias-interactive-bg-hover);
  --pacer-blue: var(--dsw-alias-state-business-primary);
  --pacer-amber: var(--dsw-alias-state-warn-primary);
  --pacer-green: var(--dsw-alias-state-success-primary);
  --pacer-red: var(--dsw-alias-state-error-primary);
  --pacer-red-text: color-mix(in srgb, var(--pacer-red) 72%, var(--pacer-text));
  --pacer-mono: 12px/18px var(--ds-font-family-code, monospace);
  color: var(--pacer-text);
  font-size: 13px;
  line-height: 20px;
  font-variant-numeric: tabular-nums;
}
.pacer,
.pacer * {
  box-sizing: border-box;
}
:where(.pacer) :where(h2, h3, h4, p, ul, dl, dd, pre) {
  margin: 0;
  padding: 0;
  font: inherit;
  list-style: none;
}
.pacer :focus-visible {
  outline: 2px solid var(--pacer-blue);
  outline-offset: 1px;
}
.pacer-plain {
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}
.pacer-row {
  display: flex;
  align-items: center;
  gap: 8px;
}
.pacer-grow {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}
.pacer-muted {
  color: var(--pacer-muted);
}
.pacer-small {
  color: var(--pacer-muted);
  font-size: 12px;
  line-height: 18px;
}
.pacer-bad {
  color: var(--pacer-red-text);
}
.pacer-icon {
  flex: none;
  width: 14px;
  height: 14px;
  fill: none;
  stroke: currentColor;
  stroke-width: 1.4;
  stroke-linecap: round;
  stroke-linejoin: round;
}
[aria-expanded='true'] > .pacer-icon[data-icon='chevron'] {
  rotate: 180deg;
}
.pacer-tag {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 4px;
  padding: 1px 8px;
  border-radius: 10px;
  background: color-mix(in srgb, var(--pacer-tone, var(--pacer-muted)) 11%, transparent);
  color: color-mix(in srgb, var(--pacer-tone, var(--pacer-muted)) 55%, var(--pacer-text));
  font-size: 12px;
  line-height: 18px;
  white-space: nowrap;
}
.pacer [data-tone='info'] {
  --pacer-tone: var(--pacer-blue);
}
.pacer [data-tone='good'] {
  --pacer-tone: var(--pacer-green);
}
.pacer [data-tone='warn'] {
  --pacer-tone: var(--pacer-amber);
}
.pacer [data-tone='error'] {
  --pacer-tone: var(--pacer-red);
}
.pacer-notice {
  display: flex;
  flex: none;
  align-items: center;
  gap: 8px;
  padding: 8px 12px;
  border-radius: 12px;
  background: color-mix(in srgb, var(--pacer-tone) 10%, transparent);
}
.pacer-notice > svg {
  color: var(--pacer-tone);
}
.pacer-loading {
  display: flex;
  align-items: center;
  justify-content: center;
  gap: 8px;
  padding: 24px;
}
.pacer-meter {
  display: flex;
  gap: 1px;
  height: 6px;
  overflow: hidden;
  border-radius: 3px;
  background: var(--pacer-hover);
}
.pacer-meter > span {
  min-width: 2px;
}
.pacer [data-fill='model'] {
  background: var(--pacer-blue);
}
.pacer [data-fill='tool'] {
  background: var(--pacer-amber);
}
.pacer [data-fill='introspect'] {
  background: var(--pacer-green);
}
.pacer [data-fill='human'] {
  --pacer-grey: var(--dsw-alias-label-caption);
  background: repeating-linear-gradient(135deg, var(--pacer-grey) 0 1.5px, transparent 0 4px)
    color-mix(in srgb, var(--pacer-grey) 35%, transparent);
}
.pacer [data-fill='over'] {
  background: var(--pacer-red);
}
.pacer-input {
  padding: 6px 12px;
  border: 1px solid var(--pacer-line);
  border-radius: 8px;
  background: transparent;
  color: inherit;
  font: inherit;
}
.pacer .pacer-input:focus-visible {
  border-color: var(--dsw-alias-brand-primary);
  outline: none;
}
.pacer .pacer-input[aria-invalid='true'] {
  border-color: var(--pacer-red);
}
.pacer-input:disabled,
.pacer-plain:disabled {
  opacity: 0.45;
  cursor: not-allowed;
}
@media (prefers-reduced-motion: no-preference) {
  .pacer-icon[data-icon='spinner'] {
    animation: pacer-spin 0.9s linear infinite;
  }
}
@keyframes pacer-spin {
  to {
    rotate: 1turn;
  }
}
`;var io=[];function po(e){e.inject(["slots","locale","sessions"],t=>{ce("the Web UI",()=>lo(t))})}function co(){let e=document.createElement("style");return e.dataset.plugin=R,e.textContent=[hr,rt,gr,bt,ht,Zt].join(""),document.head.append(e),()=>e.remove()}function lo(e){let t=mt(Ot(e)),r=$t(e,{server:t,drafts:ut(t),openSession:n=>Rt(e,n)});e.effect(co),e.effect(()=>e.locale.register(R,{en:zt,zh:Wt})),e.effect(t.watch),e.on("connection/reset",t.invalidate);function o(n,a){e.effect(()=>{let s,i=()=>{for(let c of s??[])c();s=void 0},p=t.status.subscribe(()=>{t.status.get().data?.[n]?s??=a():i()});return()=>{p(),i()}})}o("introspect",()=>[r.session("tab",fr),...tt.map(n=>r.tool(n,ct))]),o("summary",()=>[r.session("dock",gt)]),e.effect(()=>r.session("header",It)),r.settings(Yt)}
return module.exports}});
