var T1=Object.defineProperty;var K2=Object.getOwnPropertyDescriptor;var a=(L,C,H)=>()=>{if(H)throw H[0];try{return L&&(C=L(L=0)),C}catch(V){throw H=[V],V}};var q2=(L,C)=>{for(var H in C)T1(L,H,{get:C[H],enumerable:!0})};var K=(L,C,H,V)=>{for(var M=V>1?void 0:V?K2(C,H):C,e=L.length-1,r;e>=0;e--)(r=L[e])&&(M=(V?r(C,H,M):r(M))||M);return V&&M&&T1(C,H,M),M};var t=a(()=>{});var F1,_1=a(()=>{t();F1="M21,7L9,19L3.5,13.5L4.91,12.09L9,16.17L19.59,5.59L21,7Z"});var q,j,n1,R1,W,D1,F,E1,l1,v1=a(()=>{t();q=globalThis,j=q.ShadowRoot&&(q.ShadyCSS===void 0||q.ShadyCSS.nativeShadow)&&"adoptedStyleSheets"in Document.prototype&&"replace"in CSSStyleSheet.prototype,n1=Symbol(),R1=new WeakMap,W=class{constructor(C,H,V){if(this._$cssResult$=!0,V!==n1)throw Error("CSSResult is not constructable. Use `unsafeCSS` or `css` instead.");this.cssText=C,this.t=H}get styleSheet(){let C=this.o,H=this.t;if(j&&C===void 0){let V=H!==void 0&&H.length===1;V&&(C=R1.get(H)),C===void 0&&((this.o=C=new CSSStyleSheet).replaceSync(this.cssText),V&&R1.set(H,C))}return C}toString(){return this.cssText}},D1=L=>new W(typeof L=="string"?L:L+"",void 0,n1),F=(L,...C)=>{let H=L.length===1?L[0]:C.reduce((V,M,e)=>V+(r=>{if(r._$cssResult$===!0)return r.cssText;if(typeof r=="number")return r;throw Error("Value passed to 'css' function must be a 'css' function result: "+r+". Use 'unsafeCSS' to pass non-literal values, but take care to ensure page security.")})(M)+L[e+1],L[0]);return new W(H,L,n1)},E1=(L,C)=>{if(j)L.adoptedStyleSheets=C.map(H=>H instanceof CSSStyleSheet?H:H.styleSheet);else for(let H of C){let V=document.createElement("style"),M=q.litNonce;M!==void 0&&V.setAttribute("nonce",M),V.textContent=H.cssText,L.appendChild(V)}},l1=j?L=>L:L=>L instanceof CSSStyleSheet?(C=>{let H="";for(let V of C.cssRules)H+=V.cssText;return D1(H)})(L):L});var j2,Y2,X2,J2,C5,H5,Y,W1,V5,L5,N,I,X,N1,c,z=a(()=>{t();v1();v1();({is:j2,defineProperty:Y2,getOwnPropertyDescriptor:X2,getOwnPropertyNames:J2,getOwnPropertySymbols:C5,getPrototypeOf:H5}=Object),Y=globalThis,W1=Y.trustedTypes,V5=W1?W1.emptyScript:"",L5=Y.reactiveElementPolyfillSupport,N=(L,C)=>L,I={toAttribute(L,C){switch(C){case Boolean:L=L?V5:null;break;case Object:case Array:L=L==null?L:JSON.stringify(L)}return L},fromAttribute(L,C){let H=L;switch(C){case Boolean:H=L!==null;break;case Number:H=L===null?null:Number(L);break;case Object:case Array:try{H=JSON.parse(L)}catch{H=null}}return H}},X=(L,C)=>!j2(L,C),N1={attribute:!0,type:String,converter:I,reflect:!1,useDefault:!1,hasChanged:X};Symbol.metadata??=Symbol("metadata"),Y.litPropertyMetadata??=new WeakMap;c=class extends HTMLElement{static addInitializer(C){this._$Ei(),(this.l??=[]).push(C)}static get observedAttributes(){return this.finalize(),this._$Eh&&[...this._$Eh.keys()]}static createProperty(C,H=N1){if(H.state&&(H.attribute=!1),this._$Ei(),this.prototype.hasOwnProperty(C)&&((H=Object.create(H)).wrapped=!0),this.elementProperties.set(C,H),!H.noAccessor){let V=Symbol(),M=this.getPropertyDescriptor(C,V,H);M!==void 0&&Y2(this.prototype,C,M)}}static getPropertyDescriptor(C,H,V){let{get:M,set:e}=X2(this.prototype,C)??{get(){return this[H]},set(r){this[H]=r}};return{get:M,set(r){let A=M?.call(this);e?.call(this,r),this.requestUpdate(C,A,V)},configurable:!0,enumerable:!0}}static getPropertyOptions(C){return this.elementProperties.get(C)??N1}static _$Ei(){if(this.hasOwnProperty(N("elementProperties")))return;let C=H5(this);C.finalize(),C.l!==void 0&&(this.l=[...C.l]),this.elementProperties=new Map(C.elementProperties)}static finalize(){if(this.hasOwnProperty(N("finalized")))return;if(this.finalized=!0,this._$Ei(),this.hasOwnProperty(N("properties"))){let H=this.properties,V=[...J2(H),...C5(H)];for(let M of V)this.createProperty(M,H[M])}let C=this[Symbol.metadata];if(C!==null){let H=litPropertyMetadata.get(C);if(H!==void 0)for(let[V,M]of H)this.elementProperties.set(V,M)}this._$Eh=new Map;for(let[H,V]of this.elementProperties){let M=this._$Eu(H,V);M!==void 0&&this._$Eh.set(M,H)}this.elementStyles=this.finalizeStyles(this.styles)}static finalizeStyles(C){let H=[];if(Array.isArray(C)){let V=new Set(C.flat(1/0).reverse());for(let M of V)H.unshift(l1(M))}else C!==void 0&&H.push(l1(C));return H}static _$Eu(C,H){let V=H.attribute;return V===!1?void 0:typeof V=="string"?V:typeof C=="string"?C.toLowerCase():void 0}constructor(){super(),this._$Ep=void 0,this.isUpdatePending=!1,this.hasUpdated=!1,this._$Em=null,this._$Ev()}_$Ev(){this._$ES=new Promise(C=>this.enableUpdating=C),this._$AL=new Map,this._$E_(),this.requestUpdate(),this.constructor.l?.forEach(C=>C(this))}addController(C){(this._$EO??=new Set).add(C),this.renderRoot!==void 0&&this.isConnected&&C.hostConnected?.()}removeController(C){this._$EO?.delete(C)}_$E_(){let C=new Map,H=this.constructor.elementProperties;for(let V of H.keys())this.hasOwnProperty(V)&&(C.set(V,this[V]),delete this[V]);C.size>0&&(this._$Ep=C)}createRenderRoot(){let C=this.shadowRoot??this.attachShadow(this.constructor.shadowRootOptions);return E1(C,this.constructor.elementStyles),C}connectedCallback(){this.renderRoot??=this.createRenderRoot(),this.enableUpdating(!0),this._$EO?.forEach(C=>C.hostConnected?.())}enableUpdating(C){}disconnectedCallback(){this._$EO?.forEach(C=>C.hostDisconnected?.())}attributeChangedCallback(C,H,V){this._$AK(C,V)}_$ET(C,H){let V=this.constructor.elementProperties.get(C),M=this.constructor._$Eu(C,V);if(M!==void 0&&V.reflect===!0){let e=(V.converter?.toAttribute!==void 0?V.converter:I).toAttribute(H,V.type);this._$Em=C,e==null?this.removeAttribute(M):this.setAttribute(M,e),this._$Em=null}}_$AK(C,H){let V=this.constructor,M=V._$Eh.get(C);if(M!==void 0&&this._$Em!==M){let e=V.getPropertyOptions(M),r=typeof e.converter=="function"?{fromAttribute:e.converter}:e.converter?.fromAttribute!==void 0?e.converter:I;this._$Em=M;let A=r.fromAttribute(H,e.type);this[M]=A??this._$Ej?.get(M)??A,this._$Em=null}}requestUpdate(C,H,V,M=!1,e){if(C!==void 0){let r=this.constructor;if(M===!1&&(e=this[C]),V??=r.getPropertyOptions(C),!((V.hasChanged??X)(e,H)||V.useDefault&&V.reflect&&e===this._$Ej?.get(C)&&!this.hasAttribute(r._$Eu(C,V))))return;this.C(C,H,V)}this.isUpdatePending===!1&&(this._$ES=this._$EP())}C(C,H,{useDefault:V,reflect:M,wrapped:e},r){V&&!(this._$Ej??=new Map).has(C)&&(this._$Ej.set(C,r??H??this[C]),e!==!0||r!==void 0)||(this._$AL.has(C)||(this.hasUpdated||V||(H=void 0),this._$AL.set(C,H)),M===!0&&this._$Em!==C&&(this._$Eq??=new Set).add(C))}async _$EP(){this.isUpdatePending=!0;try{await this._$ES}catch(H){Promise.reject(H)}let C=this.scheduleUpdate();return C!=null&&await C,!this.isUpdatePending}scheduleUpdate(){return this.performUpdate()}performUpdate(){if(!this.isUpdatePending)return;if(!this.hasUpdated){if(this.renderRoot??=this.createRenderRoot(),this._$Ep){for(let[M,e]of this._$Ep)this[M]=e;this._$Ep=void 0}let V=this.constructor.elementProperties;if(V.size>0)for(let[M,e]of V){let{wrapped:r}=e,A=this[M];r!==!0||this._$AL.has(M)||A===void 0||this.C(M,void 0,e,A)}}let C=!1,H=this._$AL;try{C=this.shouldUpdate(H),C?(this.willUpdate(H),this._$EO?.forEach(V=>V.hostUpdate?.()),this.update(H)):this._$EM()}catch(V){throw C=!1,this._$EM(),V}C&&this._$AE(H)}willUpdate(C){}_$AE(C){this._$EO?.forEach(H=>H.hostUpdated?.()),this.hasUpdated||(this.hasUpdated=!0,this.firstUpdated(C)),this.updated(C)}_$EM(){this._$AL=new Map,this.isUpdatePending=!1}get updateComplete(){return this.getUpdateComplete()}getUpdateComplete(){return this._$ES}shouldUpdate(C){return!0}update(C){this._$Eq&&=this._$Eq.forEach(H=>this._$ET(H,this[H])),this._$EM()}updated(C){}firstUpdated(C){}};c.elementStyles=[],c.shadowRootOptions={mode:"open"},c[N("elementProperties")]=new Map,c[N("finalized")]=new Map,L5?.({ReactiveElement:c}),(Y.reactiveElementVersions??=[]).push("2.1.2")});function X1(L,C){if(!S1(L)||!L.hasOwnProperty("raw"))throw Error("invalid template strings array");return z1!==void 0?z1.createHTML(C):C}function B(L,C,H=L,V){if(C===s)return C;let M=V!==void 0?H._$Co?.[V]:H._$Cl,e=U(C)?void 0:C._$litDirective$;return M?.constructor!==e&&(M?._$AO?.(!1),e===void 0?M=void 0:(M=new e(L),M._$AT(L,H,V)),V!==void 0?(H._$Co??=[])[V]=M:H._$Cl=M),M!==void 0&&(C=B(L,M._$AS(L,C.values),M,V)),C}var Z1,I1,J,z1,s1,h,u1,M5,b,$,U,S1,q1,x1,G,G1,$1,w,U1,Q1,j1,c1,u,Y1,b5,s,Z,K1,y,J1,Q,C1,_,P,H1,V1,L1,M1,C2,e5,H2,T=a(()=>{t();Z1=globalThis,I1=L=>L,J=Z1.trustedTypes,z1=J?J.createPolicy("lit-html",{createHTML:L=>L}):void 0,s1="$lit$",h=`lit$${Math.random().toFixed(9).slice(2)}$`,u1="?"+h,M5=`<${u1}>`,b=document,$=()=>b.createComment(""),U=L=>L===null||typeof L!="object"&&typeof L!="function",S1=Array.isArray,q1=L=>S1(L)||typeof L?.[Symbol.iterator]=="function",x1=`[ 	
\f\r]`,G=/<(?:(!--|\/[^a-zA-Z])|(\/?[a-zA-Z][^>\s]*)|(\/?$))/g,G1=/-->/g,$1=/>/g,w=RegExp(`>|${x1}(?:([^\\s"'>=/]+)(${x1}*=${x1}*(?:[^ 	
\f\r"'\`<>=]|("|')|))|$)`,"g"),U1=/'/g,Q1=/"/g,j1=/^(?:script|style|textarea|title)$/i,c1=L=>(C,...H)=>({_$litType$:L,strings:C,values:H}),u=c1(1),Y1=c1(2),b5=c1(3),s=Symbol.for("lit-noChange"),Z=Symbol.for("lit-nothing"),K1=new WeakMap,y=b.createTreeWalker(b,129);J1=(L,C)=>{let H=L.length-1,V=[],M,e=C===2?"<svg>":C===3?"<math>":"",r=G;for(let A=0;A<H;A++){let i=L[A],p,l,o=-1,n=0;for(;n<i.length&&(r.lastIndex=n,l=r.exec(i),l!==null);)n=r.lastIndex,r===G?l[1]==="!--"?r=G1:l[1]!==void 0?r=$1:l[2]!==void 0?(j1.test(l[2])&&(M=RegExp("</"+l[2],"g")),r=w):l[3]!==void 0&&(r=w):r===w?l[0]===">"?(r=M??G,o=-1):l[1]===void 0?o=-2:(o=r.lastIndex-l[2].length,p=l[1],r=l[3]===void 0?w:l[3]==='"'?Q1:U1):r===Q1||r===U1?r=w:r===G1||r===$1?r=G:(r=w,M=void 0);let m=r===w&&L[A+1].startsWith("/>")?" ":"";e+=r===G?i+M5:o>=0?(V.push(p),i.slice(0,o)+s1+i.slice(o)+h+m):i+h+(o===-2?A:m)}return[X1(L,e+(L[H]||"<?>")+(C===2?"</svg>":C===3?"</math>":"")),V]},Q=class L{constructor({strings:C,_$litType$:H},V){let M;this.parts=[];let e=0,r=0,A=C.length-1,i=this.parts,[p,l]=J1(C,H);if(this.el=L.createElement(p,V),y.currentNode=this.el.content,H===2||H===3){let o=this.el.content.firstChild;o.replaceWith(...o.childNodes)}for(;(M=y.nextNode())!==null&&i.length<A;){if(M.nodeType===1){if(M.hasAttributes())for(let o of M.getAttributeNames())if(o.endsWith(s1)){let n=l[r++],m=M.getAttribute(o).split(h),x=/([.?@])?(.*)/.exec(n);i.push({type:1,index:e,name:x[2],strings:m,ctor:x[1]==="."?H1:x[1]==="?"?V1:x[1]==="@"?L1:P}),M.removeAttribute(o)}else o.startsWith(h)&&(i.push({type:6,index:e}),M.removeAttribute(o));if(j1.test(M.tagName)){let o=M.textContent.split(h),n=o.length-1;if(n>0){M.textContent=J?J.emptyScript:"";for(let m=0;m<n;m++)M.append(o[m],$()),y.nextNode(),i.push({type:2,index:++e});M.append(o[n],$())}}}else if(M.nodeType===8)if(M.data===u1)i.push({type:2,index:e});else{let o=-1;for(;(o=M.data.indexOf(h,o+1))!==-1;)i.push({type:7,index:e}),o+=h.length-1}e++}}static createElement(C,H){let V=b.createElement("template");return V.innerHTML=C,V}};C1=class{constructor(C,H){this._$AV=[],this._$AN=void 0,this._$AD=C,this._$AM=H}get parentNode(){return this._$AM.parentNode}get _$AU(){return this._$AM._$AU}u(C){let{el:{content:H},parts:V}=this._$AD,M=(C?.creationScope??b).importNode(H,!0);y.currentNode=M;let e=y.nextNode(),r=0,A=0,i=V[0];for(;i!==void 0;){if(r===i.index){let p;i.type===2?p=new _(e,e.nextSibling,this,C):i.type===1?p=new i.ctor(e,i.name,i.strings,this,C):i.type===6&&(p=new M1(e,this,C)),this._$AV.push(p),i=V[++A]}r!==i?.index&&(e=y.nextNode(),r++)}return y.currentNode=b,M}p(C){let H=0;for(let V of this._$AV)V!==void 0&&(V.strings!==void 0?(V._$AI(C,V,H),H+=V.strings.length-2):V._$AI(C[H])),H++}},_=class L{get _$AU(){return this._$AM?._$AU??this._$Cv}constructor(C,H,V,M){this.type=2,this._$AH=Z,this._$AN=void 0,this._$AA=C,this._$AB=H,this._$AM=V,this.options=M,this._$Cv=M?.isConnected??!0}get parentNode(){let C=this._$AA.parentNode,H=this._$AM;return H!==void 0&&C?.nodeType===11&&(C=H.parentNode),C}get startNode(){return this._$AA}get endNode(){return this._$AB}_$AI(C,H=this){C=B(this,C,H),U(C)?C===Z||C==null||C===""?(this._$AH!==Z&&this._$AR(),this._$AH=Z):C!==this._$AH&&C!==s&&this._(C):C._$litType$!==void 0?this.$(C):C.nodeType!==void 0?this.T(C):q1(C)?this.k(C):this._(C)}O(C){return this._$AA.parentNode.insertBefore(C,this._$AB)}T(C){this._$AH!==C&&(this._$AR(),this._$AH=this.O(C))}_(C){this._$AH!==Z&&U(this._$AH)?this._$AA.nextSibling.data=C:this.T(b.createTextNode(C)),this._$AH=C}$(C){let{values:H,_$litType$:V}=C,M=typeof V=="number"?this._$AC(C):(V.el===void 0&&(V.el=Q.createElement(X1(V.h,V.h[0]),this.options)),V);if(this._$AH?._$AD===M)this._$AH.p(H);else{let e=new C1(M,this),r=e.u(this.options);e.p(H),this.T(r),this._$AH=e}}_$AC(C){let H=K1.get(C.strings);return H===void 0&&K1.set(C.strings,H=new Q(C)),H}k(C){S1(this._$AH)||(this._$AH=[],this._$AR());let H=this._$AH,V,M=0;for(let e of C)M===H.length?H.push(V=new L(this.O($()),this.O($()),this,this.options)):V=H[M],V._$AI(e),M++;M<H.length&&(this._$AR(V&&V._$AB.nextSibling,M),H.length=M)}_$AR(C=this._$AA.nextSibling,H){for(this._$AP?.(!1,!0,H);C!==this._$AB;){let V=I1(C).nextSibling;I1(C).remove(),C=V}}setConnected(C){this._$AM===void 0&&(this._$Cv=C,this._$AP?.(C))}},P=class{get tagName(){return this.element.tagName}get _$AU(){return this._$AM._$AU}constructor(C,H,V,M,e){this.type=1,this._$AH=Z,this._$AN=void 0,this.element=C,this.name=H,this._$AM=M,this.options=e,V.length>2||V[0]!==""||V[1]!==""?(this._$AH=Array(V.length-1).fill(new String),this.strings=V):this._$AH=Z}_$AI(C,H=this,V,M){let e=this.strings,r=!1;if(e===void 0)C=B(this,C,H,0),r=!U(C)||C!==this._$AH&&C!==s,r&&(this._$AH=C);else{let A=C,i,p;for(C=e[0],i=0;i<e.length-1;i++)p=B(this,A[V+i],H,i),p===s&&(p=this._$AH[i]),r||=!U(p)||p!==this._$AH[i],p===Z?C=Z:C!==Z&&(C+=(p??"")+e[i+1]),this._$AH[i]=p}r&&!M&&this.j(C)}j(C){C===Z?this.element.removeAttribute(this.name):this.element.setAttribute(this.name,C??"")}},H1=class extends P{constructor(){super(...arguments),this.type=3}j(C){this.element[this.name]=C===Z?void 0:C}},V1=class extends P{constructor(){super(...arguments),this.type=4}j(C){this.element.toggleAttribute(this.name,!!C&&C!==Z)}},L1=class extends P{constructor(C,H,V,M,e){super(C,H,V,M,e),this.type=5}_$AI(C,H=this){if((C=B(this,C,H,0)??Z)===s)return;let V=this._$AH,M=C===Z&&V!==Z||C.capture!==V.capture||C.once!==V.once||C.passive!==V.passive,e=C!==Z&&(V===Z||M);M&&this.element.removeEventListener(this.name,this,V),e&&this.element.addEventListener(this.name,this,C),this._$AH=C}handleEvent(C){typeof this._$AH=="function"?this._$AH.call(this.options?.host??this.element,C):this._$AH.handleEvent(C)}},M1=class{constructor(C,H,V){this.element=C,this.type=6,this._$AN=void 0,this._$AM=H,this.options=V}get _$AU(){return this._$AM._$AU}_$AI(C){B(this,C)}},C2={M:s1,P:h,A:u1,C:1,L:J1,R:C1,D:q1,V:B,I:_,H:P,N:V1,U:L1,B:H1,F:M1},e5=Z1.litHtmlPolyfillSupport;e5?.(Q,_),(Z1.litHtmlVersions??=[]).push("3.3.3");H2=(L,C,H)=>{let V=H?.renderBefore??C,M=V._$litPart$;if(M===void 0){let e=H?.renderBefore??null;V._$litPart$=M=new _(C.insertBefore($(),e),e,void 0,H??{})}return M._$AI(L),M}});var h1,O,r5,V2=a(()=>{t();z();z();T();T();h1=globalThis,O=class extends c{constructor(){super(...arguments),this.renderOptions={host:this},this._$Do=void 0}createRenderRoot(){let C=super.createRenderRoot();return this.renderOptions.renderBefore??=C.firstChild,C}update(C){let H=this.render();this.hasUpdated||(this.renderOptions.isConnected=this.isConnected),super.update(C),this._$Do=H2(H,this.renderRoot,this.renderOptions)}connectedCallback(){super.connectedCallback(),this._$Do?.setConnected(!0)}disconnectedCallback(){super.disconnectedCallback(),this._$Do?.setConnected(!1)}render(){return s}};O._$litElement$=!0,O.finalized=!0,h1.litElementHydrateSupport?.({LitElement:O});r5=h1.litElementPolyfillSupport;r5?.({LitElement:O});(h1.litElementVersions??=[]).push("4.2.2")});var L2=a(()=>{t();});var e1=a(()=>{t();z();T();V2();L2()});var M2=a(()=>{t();});function r1(L){return(C,H)=>typeof H=="object"?i5(L,C,H):((V,M,e)=>{let r=M.hasOwnProperty(e);return M.constructor.createProperty(e,V),r?Object.getOwnPropertyDescriptor(M,e):void 0})(L,C,H)}var t5,i5,O1=a(()=>{t();z();t5={attribute:!0,type:String,converter:I,reflect:!1,hasChanged:X},i5=(L=t5,C,H)=>{let{kind:V,metadata:M}=H,e=globalThis.litPropertyMetadata.get(M);if(e===void 0&&globalThis.litPropertyMetadata.set(M,e=new Map),V==="setter"&&((L=Object.create(L)).wrapped=!0),e.set(H.name,L),V==="accessor"){let{name:r}=H;return{set(A){let i=C.get.call(this);C.set.call(this,A),this.requestUpdate(r,i,L,!0,A)},init(A){return A!==void 0&&this.C(r,void 0,L,A),A}}}if(V==="setter"){let{name:r}=H;return function(A){let i=this[r];C.call(this,A),this.requestUpdate(r,i,L,!0,A)}}throw Error("Unsupported decorator location: "+V)}});function e2(L){return r1({...L,state:!0,attribute:!1})}var r2=a(()=>{t();O1();});var t2=a(()=>{t();});var R=a(()=>{t();});var i2=a(()=>{t();R();});var A2=a(()=>{t();R();});var o2=a(()=>{t();R();});var a2=a(()=>{t();R();});var d2=a(()=>{t();R();});var m2=a(()=>{t();M2();O1();r2();t2();i2();A2();o2();a2();d2()});var i1,A1,D,g1=a(()=>{t();i1={ATTRIBUTE:1,CHILD:2,PROPERTY:3,BOOLEAN_ATTRIBUTE:4,EVENT:5,ELEMENT:6},A1=L=>(...C)=>({_$litDirective$:L,values:C}),D=class{constructor(C){}get _$AU(){return this._$AM._$AU}_$AT(C,H,V){this._$Ct=C,this._$AM=H,this._$Ci=V}_$AS(C,H){return this.update(C,H)}update(C,H){return this.render(...H)}}});var A5,p2,n2,E,g,o5,l2,v2,o1,x2=a(()=>{t();T();({I:A5}=C2),p2=L=>L,n2=()=>document.createComment(""),E=(L,C,H)=>{let V=L._$AA.parentNode,M=C===void 0?L._$AB:C._$AA;if(H===void 0){let e=V.insertBefore(n2(),M),r=V.insertBefore(n2(),M);H=new A5(e,r,L,L.options)}else{let e=H._$AB.nextSibling,r=H._$AM,A=r!==L;if(A){let i;H._$AQ?.(L),H._$AM=L,H._$AP!==void 0&&(i=L._$AU)!==r._$AU&&H._$AP(i)}if(e!==M||A){let i=H._$AA;for(;i!==e;){let p=p2(i).nextSibling;p2(V).insertBefore(i,M),i=p}}}return H},g=(L,C,H=L)=>(L._$AI(C,H),L),o5={},l2=(L,C=o5)=>L._$AH=C,v2=L=>L._$AH,o1=L=>{L._$AR(),L._$AA.remove()}});var Z2,s2,u2=a(()=>{t();T();g1();x2();Z2=(L,C,H)=>{let V=new Map;for(let M=C;M<=H;M++)V.set(L[M],M);return V},s2=A1(class extends D{constructor(L){if(super(L),L.type!==i1.CHILD)throw Error("repeat() can only be used in text expressions")}dt(L,C,H){let V;H===void 0?H=C:C!==void 0&&(V=C);let M=[],e=[],r=0;for(let A of L)M[r]=V?V(A,r):r,e[r]=H(A,r),r++;return{values:e,keys:M}}render(L,C,H){return this.dt(L,C,H).values}update(L,[C,H,V]){let M=v2(L),{values:e,keys:r}=this.dt(C,H,V);if(!Array.isArray(M))return this.ut=r,e;let A=this.ut??=[],i=[],p,l,o=0,n=M.length-1,m=0,x=e.length-1;for(;o<=n&&m<=x;)if(M[o]===null)o++;else if(M[n]===null)n--;else if(A[o]===r[m])i[m]=g(M[o],e[m]),o++,m++;else if(A[n]===r[x])i[x]=g(M[n],e[x]),n--,x--;else if(A[o]===r[x])i[x]=g(M[o],e[x]),E(L,i[x+1],M[o]),o++,x--;else if(A[n]===r[m])i[m]=g(M[n],e[m]),E(L,M[o],M[n]),n--,m++;else if(p===void 0&&(p=Z2(r,m,x),l=Z2(A,o,n)),p.has(A[o]))if(p.has(A[n])){let S=l.get(r[m]),p1=S!==void 0?M[S]:null;if(p1===null){let P1=E(L,M[o]);g(P1,e[m]),i[m]=P1}else i[m]=g(p1,e[m]),E(L,M[o],p1),M[S]=null;m++}else o1(M[n]),n--;else o1(M[o]),o++;for(;m<=x;){let S=E(L,i[x+1]);g(S,e[m]),i[m++]=S}for(;o<=n;){let S=M[o++];S!==null&&o1(S)}return this.ut=r,l2(L,i),s}})});var S2=a(()=>{t();u2()});var c2,h2=a(()=>{"use strict";t();c2=L=>C=>{customElements.get(L)||customElements.define(L,C)}});var O2,g2=a(()=>{"use strict";t();O2={now:"Jetzt",overview:"\xDCberblick",suggestions:"Vorschl\xE4ge",appliances:"Ger\xE4te",learning:"Lernstand",menu:"Men\xFC",loading:"Wird geladen \u2026",not_running:"Appliance Finder antwortet nicht. Diese Seite kommt von selbst zur\xFCck.",history:"Verlauf",reading:"Dein Verlauf wird gelesen: {share}",reading_text:"Danach erscheinen hier die Vorschl\xE4ge.",report_note:"Aus {source}; jeder Vorschlag wurde mit seiner wahrscheinlichsten Art \xFCbernommen. Die Diagramme zeigen h\xF6chstens die letzten 31 Tage, in der Zeitzone {zone}.",report_empty:"Nichts lief oft genug, um erkannt zu werden. Versuche es mit einem l\xE4ngeren Zeitraum.",whole_file:"Die ganze Datei",cancel:"Abbrechen",save:"Speichern",choose:"Ausw\xE4hlen\u2026",timeline:"Zeitachse",timeline_label:"Die Leistung des Hauses im Zeitverlauf, nach Ger\xE4t",timeline_mark:"Ziehe \xFCber etwas, das lief, und sag, was es war.",timeline_zoom:"Ziehe \xFCber einen Abschnitt, um ihn zu vergr\xF6\xDFern.",timeline_keys:"Mit der Tastatur: Die Pfeiltasten bewegen, Umschalt mit Pfeil w\xE4hlt aus, Enter \xFCbernimmt die Auswahl, + und \u2212 zoomen.",timeline_late:"Die letzten ein bis zwei Stunden sind noch nicht aufgeteilt.",timeline_rest:"Sonstiges und Grundlast",timeline_plugs:"Weitere Steckdosen",whole_house:"Ganzes Haus",zoom_in:"Vergr\xF6\xDFern",zoom_out:"Verkleinern",what_was_it:"Was war das?",selection:"Es zog bis zu {power} und verbrauchte {energy}.",counted_as:"Bisher z\xE4hlt es zu {name}.",mark_new:"Ein neues Ger\xE4t",mark_existing:"Eines meiner Ger\xE4te",marked:"Als {name} markiert. Der Monat wurde neu berechnet.",redrawing:"Der Monat wird neu berechnet \u2026",unmarked:"Die Markierung wurde zur\xFCckgenommen.",marks:"Deine Markierungen",undo:"Zur\xFCcknehmen",show:"Zeigen",yes:"Ja",no:"Nein",similar:"War das auch {name}?",none_similar:"Nichts \xC4hnliches wurde gefunden. Es hilft, einen weiteren Lauf zu markieren.",patterns:"Noch unerkl\xE4rt",pattern:"{power} f\xFCr etwa {duration}",pattern_text:"Das {often} und macht {share} deines Verbrauchs aus.",pattern_times:"kam {count}-mal vor",most_days:"kommt an den meisten Tagen vor",most_nights:"kommt in den meisten N\xE4chten vor",most_mornings:"kommt an den meisten Vormittagen vor",most_afternoons:"kommt an den meisten Nachmittagen vor",most_evenings:"kommt an den meisten Abenden vor",await:"Beim n\xE4chsten Start Bescheid geben",await_done:"Beim n\xE4chsten Start bekommst du eine Benachrichtigung in Home Assistant.",await_undone:"Du wirst nicht benachrichtigt.",confirm:"Best\xE4tigen",has:"Was davon hast du?",has_text:"Das ist freiwillig. Es hilft, Ger\xE4te ohne eigene Steckdose zu finden und zu benennen. Dr\xFCcke eine Antwort noch einmal, um sie zur\xFCckzunehmen.",has_done:"Deine Antwort ist gespeichert, und die Vorschl\xE4ge wurden aktualisiert.",appliance:"Ger\xE4t",always_on:"Grundlast",other:"Sonstiges",total:"Summe",energy:"Energie",cost:"Kosten",insights:"Einen Blick wert",insight_always_on_rose:"Die Grundlast ist etwa am {day} um {power} gestiegen",insight_uses_more:"{name} verbraucht etwa seit {day} {share} mehr",insight_high_standby:"{name} zieht im Standby {power}",insight_running_long:"{name} l\xE4uft seit {day}, {time}",amount_so_far:"bisher {amount}",supply:"Woher die Energie kam",solar_price_note:"Solarstrom kostet hier, was seine Einspeisung eingebracht h\xE4tte.",solar_free_note:"Solarstrom gilt als kostenlos, weil keine Einspeiseverg\xFCtung angegeben ist.",battery_price_note:"Energie aus der Batterie kostet, was das Laden gekostet hat.",estimate:"gesch\xE4tzt",unavailable:"Nicht verf\xFCgbar",running:"L\xE4uft",on_plug:"An {plug}",on_plug_and_mains:"An {plug}, und teils am Hausanschluss gesch\xE4tzt",in_mains:"Am Hausanschluss gesch\xE4tzt",followed:"Ohne Steckdose, am Hausanschluss gesch\xE4tzt",unmeasured:"Wird nicht gemessen, weil die Steckdose fehlt",per_day:"Pro Tag",per_year:"Aufs Jahr gerechnet",per_run:"Pro Lauf",runs_for:"Laufzeit",on_for:"L\xE4uft schon mindestens",mean_power:"Mittlere Leistung",switched:"Volle Leistung",typical_run:"Ein typischer Lauf",curve_label:"Ein typischer Lauf: {duration}, bis zu {peak}",curve_caption:"{day} um {time}, bis zu {peak}",hours_of_use:"Wann es l\xE4uft",share_of_use:"{share} der Laufzeit",usually:"Meist {hours}",all_day:"rund um die Uhr",last_runs:"Letzte L\xE4ufe",no_runs:"Bisher wurde kein Lauf gesehen.",steady:"Es l\xE4uft schon mindestens {duration}, mit etwa {power}.",started:"Beginn",duration:"Dauer",days:"{count} Tage",right_now:"Gerade jetzt",none_running:"Keines deiner Ger\xE4te l\xE4uft.",remaining:"Noch etwa {duration}",drawing:"Nimmt Leistung auf",always_on_text:"Standby und \xC4hnliches",other_text:"Noch nicht zugeordnet",finished_last:"Zuletzt beendet",unsettled:"Noch nicht aufgeteilt",day:"Tag",week:"Woche",earlier:"Fr\xFCher",later:"Sp\xE4ter",energy_label:"Energie nach Ger\xE4t, {dates}",more_appliances_one:"1 weiteres Ger\xE4t",more_appliances_many:"{count} weitere Ger\xE4te",estimates_note:"Schraffur und \u2248 kennzeichnen Sch\xE4tzungen am Hausanschluss.",month:"Monat",year:"Jahr",years:"Alle",in_money:"Kosten",long_view:"Monate und Jahre",house_since_note:"Grundlast und Sonstiges sind erst seit dem {date} bekannt.",unpriced_note:"* Ohne die Energie, f\xFCr die kein Preis bekannt ist.",trend:"Grundlast im Lauf der Zeit",trend_level:"{power} im {month}",trend_note:"So viel braucht das ganze Haus an einem gew\xF6hnlichen Tag mindestens, laut den Statistiken des Z\xE4hlers. Der Standby von Ger\xE4ten an Steckdosen z\xE4hlt mit.",past_offers:"Diese Ger\xE4te k\xF6nnen die fr\xFCheren Statistiken ihrer Steckdose \xFCbernehmen:",past_offer:"War {name} schon fr\xFCher an {plug}?",past_offer_text:"Die Statistiken der Steckdose reichen bis zum {date} zur\xFCck. Das Ger\xE4t kann sie \xFCbernehmen.",past_add:"\xDCbernehmen\u2026",past_title:"Seit wann ist {name} an {plug}?",past_text:"Was die Steckdose von diesem Tag bis zum {date} gemessen hat, z\xE4hlt dann f\xFCr dieses Ger\xE4t. Bereits Aufgezeichnetes bleibt unver\xE4ndert, und du kannst es r\xFCckg\xE4ngig machen.",past_since:"An dieser Steckdose seit",past_hint:"Die Statistiken der Steckdose beginnen am {date}.",past_submit:"\xDCbernehmen",past_started:"Die fr\xFCheren Werte werden \xFCbernommen.",past_copying:"Fr\xFChere Werte werden \xFCbernommen",past_copying_text:"Mehrere Jahre k\xF6nnen einige Minuten dauern. Du kannst diese Seite verlassen.",past_given:"{name} hat die fr\xFCheren Werte der Steckdose",past_given_text:"{energy} vom {from} bis zum {until} stammen aus den Statistiken von {plug}.",past_remove:"Fr\xFChere Werte entfernen",past_remove_text:"Die Kopie wird gel\xF6scht. Die Statistiken von {plug} bleiben erhalten, du kannst sie also erneut \xFCbernehmen, auch ab einem anderen Tag.",past_removed:"Die fr\xFCheren Werte wurden entfernt.",no_energy:"Noch keine Energie",no_energy_text:"Das Diagramm beginnt sp\xE4testens eine Viertelstunde, nachdem etwas Strom verbraucht hat.",waiting_one:"1 Vorschlag wartet",waiting_many:"{count} Vorschl\xE4ge warten",waiting_text:"Bis du ein Ger\xE4t hinzuf\xFCgst, z\xE4hlt seine Energie zu \u201ESonstiges\u201C.",review:"Ansehen",none_found:"Keine Ger\xE4te gefunden",next_text:"Nutze dein Zuhause wie gewohnt. Ein Ger\xE4t an einer Steckdose wird nach wenigen L\xE4ufen vorgeschlagen, eines am Hausanschluss nach einigen Tagen.",see_learning:"Lernstand ansehen",dashboard:"Energie-Dashboard",unlisted_one:"1 Ger\xE4t fehlt dort noch. Es kommt samt Vergangenheit hinzu, deine eigenen Eintr\xE4ge bleiben.",unlisted_many:"{count} Ger\xE4te fehlen dort noch. Sie kommen samt Vergangenheit hinzu, deine eigenen Eintr\xE4ge bleiben.",all_listed:"Alle deine Ger\xE4te sind dort eingetragen.",dashboard_add:"Zum Energie-Dashboard hinzuf\xFCgen",dashboard_open:"Energie-Dashboard \xF6ffnen",dashboard_done:"Zum Energie-Dashboard hinzugef\xFCgt.",meter_title:"Misst einer deiner Z\xE4hler {name} mit?",meter_text:"Bezieht das Ger\xE4t seinen Strom \xFCber einen Z\xE4hler im Energie-Dashboard, wird seine Energie doppelt gez\xE4hlt, bis du das angibst.",answer:"Antworten",meter:"Z\xE4hler",meter_hint:"H\xE4ngt es hinter mehreren, w\xE4hle den, der dem Ger\xE4t am n\xE4chsten ist.",no_meter:"Keiner davon",meter_done:"{name} wird einmal gez\xE4hlt.",suggestions_text:"Was du hinzuf\xFCgst, wird ein Ger\xE4t mit eigenen Sensoren. \u2248\xA0kennzeichnet eine Sch\xE4tzung am Hausanschluss.",no_suggestions:"Zurzeit keine Vorschl\xE4ge",sure:"Sicher",not_sure:"Nicht sicher",likeliest:"Wahrscheinlichste Arten",nameless:"Keine Art sticht heraus. Vielleicht erkennst du es daran, wann es l\xE4uft.",why:"Warum",why_plug_power:"Beurteilt nach der Leistung, der Form der L\xE4ufe und der H\xE4ufigkeit der Nutzung.",why_plug_name:"Der Name \u201E{name}\u201C spricht ebenfalls daf\xFCr.",why_usual_room:"\u201E{name}\u201C ist ein \xFCblicher Ort daf\xFCr.",why_runs_after:"Es l\xE4uft oft nach {name}, was dazu passt.",why_runs_with:"Es l\xE4uft oft zusammen mit {name}, was dazu passt.",why_mains_shape:"Nach Abzug deiner Steckdosen zeigt der Hausanschluss immer wieder das Muster eines solchen Ger\xE4ts.",why_mains_steps:"Die Leistung am Hausanschluss springt immer wieder um denselben Betrag hoch und zur\xFCck, und keine deiner Steckdosen erkl\xE4rt das.",why_state:"Seine Leistung folgt seinem Zustand in Home Assistant.",why_usual_block:"Leistung und Dauer sind \xFCblich f\xFCr: {kind}.",add:"Hinzuf\xFCgen",add_or_correct:"Hinzuf\xFCgen oder korrigieren",add_sure:"Die {count} sicheren hinzuf\xFCgen",added_sure:"Die sicheren Vorschl\xE4ge wurden hinzugef\xFCgt.",add_title:"Dieses Ger\xE4t hinzuf\xFCgen?",added:"{name} wurde hinzugef\xFCgt.",kind:"Art",kind_hint:"Daran wird erkannt, wann ein Lauf zu Ende ist.",name:"Name",name_hint:"Lass das Feld leer, um es nach seiner Art zu benennen.",area:"Bereich",no_area:"Kein Bereich",answer_moved:"Es ist jetzt {name}",answer_new:"Es ist etwas Neues",answer_same:"Es ist weiterhin {name}",kept:"Es bleibt {name}.",merge:"Zusammenf\xFChren",merge_ask:"Zusammenf\xFChren \u2026",merge_title:"Hast du es schon hinzugef\xFCgt?",merge_text:"\u201E{name}\u201C geht samt Energie und L\xE4ufen in dem gew\xE4hlten Ger\xE4t auf. Das l\xE4sst sich nicht r\xFCckg\xE4ngig machen.",merge_into:"Identisch mit",merged:"Es z\xE4hlt jetzt zu {name}.",ignore:"Ignorieren",ignored_done:"Ignoriert. Am Ende dieser Seite kannst du es zur\xFCckholen.",ignored_one:"1 ignoriert",ignored_many:"{count} ignoriert",bring_back:"Zur\xFCckholen",brought_back:"Es wird nicht mehr ignoriert.",no_appliances:"Noch keine Ger\xE4te",no_appliances_text:"Jeder Vorschlag, den du hinzuf\xFCgst, erscheint hier mit L\xE4ufen, Energie und Gewohnheiten.",exchange:"Zum Mitnehmen",exchange_text:"Speichere alles, was du Appliance Finder beigebracht hast, in einer Datei, oder f\xFCge eine solche Datei aus einer anderen Installation hinzu.",export:"Exportieren",import_ask:"Importieren\u2026",import_title:"Ger\xE4te importieren",import_text:"W\xE4hle eine Datei, die du exportiert hast. Die Ger\xE4te, die du hier hast, bleiben unver\xE4ndert.",file:"Datei",import_done:"Die Datei wurde importiert",imported:"Hinzugef\xFCgte Ger\xE4te: {added}. Schon vorhanden: {known}.",unplaced:"F\xFCr diese wurde die Steckdose oder Entit\xE4t nicht gefunden: {unplaced}. Taucht eines an einer anderen Steckdose auf, fragt eine Karte nach.",downloaded:"{name} wurde heruntergeladen.",examples:"Beispiell\xE4ufe",examples_hint:"Sie k\xF6nnen sp\xE4teren Versionen helfen, diese Ger\xE4teart zu erkennen.",examples_text:"Die Datei enth\xE4lt die Art dieses Ger\xE4ts sowie Watt und Sekunden seiner gemessenen L\xE4ufe. Namen, IDs, Daten und Uhrzeiten enth\xE4lt sie nicht. Es wird nichts gesendet. Im Handbuch steht, wie du sie beisteuern kannst.",download_ask:"Herunterladen\u2026",download:"Herunterladen",import:"Importieren",missing:"Fehlt eines?",missing_mains_text:"W\xE4hle \u201EGer\xE4t hinzuf\xFCgen\u201C auf der Seite der Integration. Gib seine Steckdose an, oder schalte es zum Anlernen dreimal ein und aus.",missing_plugs_text:"W\xE4hle \u201EGer\xE4t hinzuf\xFCgen\u201C auf der Seite der Integration und gib seine Steckdose an.",open_integration:"Integration \xF6ffnen",back:"Alle Ger\xE4te",at_power:"mit {power} im Mittel",standby:"Standby",a_year:"{amount} im Jahr",energy_by_day:"Energie nach Tag",cost_by_day:"Energie und Kosten nach Tag",habits:"Gewohnheiten",usual_hours:"\xDCbliche Zeiten",no_pattern:"Kein klares Muster",rooms:"R\xE4ume",runs_with:"L\xE4uft mit",runs_after:"L\xE4uft nach",what_it_is:"Was es zu sein scheint",lend:"Leih ihm eine Steckdose",lend_free:"Geht es auch ohne Steckdose?",lend_unmeasured:"Es l\xE4sst sich am Hausanschluss nicht verfolgen. Schlie\xDFe es an eine Messsteckdose an, dann fragt eine Karte nach.",lend_text:"Zwei Wochen an einer Messsteckdose zeigen, wie dieses Ger\xE4t am Hausanschluss aussieht. Wird die Steckdose vorgeschlagen, f\xFChre sie mit diesem Ger\xE4t zusammen.",lend_followed:"Es wird am Hausanschluss verfolgt, mit dem, was an der Steckdose gelernt wurde. F\xFCr genaue Werte schlie\xDFe es wieder an eine an.",lend_cannot:"Nein. Diese Art l\xE4sst sich am Hausanschluss nicht erkennen und braucht ihre Steckdose.",lend_early:"Das l\xE4sst sich noch nicht sagen. Die Steckdose zeigt gerade, wie es am Hausanschluss aussieht; das dauert bis zu zwei Wochen.",lend_well:"Ja. Am Hausanschluss w\xFCrde seine Energie zu etwa {share} mit der Steckdose \xFCbereinstimmen. Nimm die Steckdose weg, und das Ger\xE4t bleibt erhalten.",lend_roughly:"Ungef\xE4hr. Am Hausanschluss w\xFCrde seine Energie zu etwa {share} mit der Steckdose \xFCbereinstimmen. Weitere Tage an der Steckdose k\xF6nnen helfen.",lend_poorly:"Noch nicht. Am Hausanschluss w\xFCrde seine Energie nur zu etwa {share} mit der Steckdose \xFCbereinstimmen. Lass es an der Steckdose.",corrections:"Stimmt etwas nicht?",corrections_text:"Aus jeder Korrektur wird gelernt. Einen einzelnen Lauf verwirfst du mit der Schaltfl\xE4che daneben.",change_kind:"Art \xE4ndern",kind_changed:"Die Art wurde ge\xE4ndert.",open_device:"Auf der Ger\xE4teseite umbenennen oder Entit\xE4ten ansehen",reject:"War nicht dieses Ger\xE4t",reject_title:"War das nicht {name}?",reject_text:"Der Lauf am {day} um {time} wird entfernt, seine Energie z\xE4hlt dann zu \u201ESonstiges\u201C.",reject_submit:"Lauf verwerfen",rejected:"Der Lauf wurde verworfen.",forget:"L\xF6schen",forget_title:"{name} l\xF6schen?",forget_text:"Das Ger\xE4t und seine Entit\xE4ten werden entfernt, seine Energie z\xE4hlt dann zu \u201ESonstiges\u201C. Es wird ignoriert, bis du es unter \u201EVorschl\xE4ge\u201C zur\xFCckholst.",forgotten:"{name} wurde gel\xF6scht.",programmes:"Programme",runs_one:"1 Lauf",runs_many:"{count} L\xE4ufe",programme:"Programm {number}",name_programme:"Programm benennen",programme_hint:"Zum Beispiel Baumwolle 40. Ohne Namen gilt wieder die Nummer.",programme_named:"Der Name wurde gespeichert.",card_description:"Zeigt, was l\xE4uft, wann es fertig ist und was auszur\xE4umen ist.",card_title:"Titel",card_appliances:"Ger\xE4te",card_all:"Ohne Auswahl zeigt sie alle au\xDFer denen, die von selbst laufen, etwa ein K\xFChlschrank.",card_show_idle:"Auch Ger\xE4te zeigen, die nicht laufen",card_bad_title:"title muss ein Text sein.",card_bad_appliances:"appliances muss eine Liste von Ger\xE4te-IDs sein.",card_bad_show_idle:"show_idle muss true oder false sein.",card_none:"Es gibt noch keine Ger\xE4te zum Anzeigen.",card_quiet:"Nichts l\xE4uft, und nichts ist auszur\xE4umen.",card_unknown:"Die Ger\xE4te sind gerade nicht verf\xFCgbar.",card_idle:"L\xE4uft nicht",card_finish:"Fertig gegen {time}",card_nearly:"Gleich fertig",card_waiting:"Kann ausger\xE4umt werden",card_since:"Seit {time}",card_emptied:"Ausger\xE4umt",learnt_today:"Lernt seit heute",learnt_days_one:"Aus 1 Tag Messwerten gelernt",learnt_days_many:"Aus {count} Tagen Messwerten gelernt",learnt_text:"Dein Verlauf wurde bis zur\xFCck zum {from} gelesen; jeder neue Messwert kommt hinzu.",learnt_report:"Von {from} bis {to}",balance:"Was das Haus gerade verbraucht",balance_text:"In dieser Summe wird nach Ger\xE4ten gesucht. Stimmt sie nicht, w\xE4hle auf der Seite der Integration \u201ESensoren w\xE4hlen\u201C.",grid_in:"Aus dem Netz",grid_out:"Ins Netz",solar_in:"Von der Solaranlage",solar_out:"Zum Wechselrichter",battery_in:"Aus der Batterie",battery_out:"In die Batterie",house:"Haus",sensors:"Deine Sensoren",every:"etwa alle {interval}",role_plug:"Steckdose",role_mains:"Hausanschluss",role_export:"Einspeisung",role_solar:"Solar",role_battery:"Batterie",role_reactive:"Blindleistung",role_apparent:"Scheinleistung",role_power_factor:"Leistungsfaktor",role_counter:"Energiez\xE4hler",allows_waiting:"Der Wert hat sich noch nicht ge\xE4ndert.",allows_plug_fast:"Schnell genug f\xFCr jeden Lauf und seine Form.",allows_plug_minutely:"Gut f\xFCr lange L\xE4ufe. Kurze werden ungenau oder \xFCbersehen.",allows_plug_seldom:"Der Wert \xE4ndert sich selten. Das gen\xFCgt, wenn jede \xC4nderung sofort gemeldet wird; bei Abfrage gehen kurze L\xE4ufe verloren.",allows_mains_fast:"Schnell genug, um Ger\xE4te zu finden, auch kurz laufende.",allows_mains_minutely:"Findet lange und starke Verbraucher. Alle 10 Sekunden f\xE4nde mehr.",allows_mains_slow:"Zu langsam, um Ger\xE4te zu finden. Die Summen stimmen trotzdem.",allows_supply:"Flie\xDFt in den Verbrauch des Hauses ein.",allows_motors:"Hilft, Motoren von Heizungen zu unterscheiden.",allows_exact_energy:"Macht die Energie der Steckdose genau.",fault:"Pr\xFCfe deine Sensoren",fault_slow_meter:"Der Hausanschluss meldet zu selten, um Ger\xE4te zu zeigen. Stelle sein Intervall auf h\xF6chstens 10 Sekunden.",fault_negative_mains:"Der Hausanschluss wird negativ. F\xFCge den Solar- oder Batteriesensor hinzu oder pr\xFCfe das Vorzeichen.",fault_plugs_exceed_mains:"Die Steckdosen verbrauchen mehr als der Hausanschluss. Vielleicht fehlt eine Phase, oder etwas z\xE4hlt doppelt.",fault_false_readings:"Er meldet hin und wieder falsche Werte. Sie werden ausgelassen.",fault_stuck_power:"Er beh\xE4lt die letzte Leistung, wenn das Ger\xE4t aus ist. Diese Zeit wird ausgelassen.",fault_wrong_power:"Seine Leistung ist falsch, daher kommt die Energie von seinem Z\xE4hler.",fault_wrong_counter:"Er passt nicht zur Leistung seiner Steckdose und wird nicht verwendet.",fault_frozen_mains:"Er \xE4ndert sich nicht mehr, daher ist der Verbrauch des Hauses unbekannt.",fault_nonsense:"Er sendet immer wieder unm\xF6gliche Werte. Pr\xFCfe seine Einheit.",unsure:"Noch unsicher",unsure_text:"Diese sind f\xFCr einen Vorschlag noch nicht deutlich genug. Wei\xDFt du, was eines davon ist, best\xE4tige es.",nothing_unsure:"Alles Bemerkte wurde bereits vorgeschlagen. Neues erscheint zuerst hier.",need_you_one:"Bei 1 Vorschlag musst du sagen, was es ist",need_you_many:"Bei {count} Vorschl\xE4gen musst du sagen, was es ist",load:"Ein Verbraucher mit {power} am Hausanschluss, f\xFCr {duration}",seen_runs_one:"Einmal gesehen.",seen_runs_many:"Mindestens {count}-mal gesehen.",not_used:"Bisher nicht benutzt.",so_far:"Bisher: {kinds}."}});var f2,k2=a(()=>{"use strict";t();f2={now:"Now",overview:"Overview",suggestions:"Suggestions",appliances:"Appliances",learning:"Learning",menu:"Menu",loading:"Loading\u2026",not_running:"Appliance Finder is not answering. This page comes back when it does.",history:"History",reading:"Reading your history: {share}",reading_text:"Suggestions appear here as soon as it is done.",report_note:"From {source}, with every suggestion accepted as its likeliest kind. The charts cover up to its last 31 days, in {zone} time.",report_empty:"Nothing ran often enough to be named. Try a longer download.",whole_file:"The whole file",cancel:"Cancel",save:"Save",choose:"Choose\u2026",timeline:"Timeline",timeline_label:"The home\u2019s power over time, by appliance",timeline_mark:"Drag across something that ran, and say what it was.",timeline_zoom:"Drag across a stretch to zoom in on it.",timeline_keys:"By keyboard, the arrow keys move, Shift with an arrow selects, Enter takes the selection, and + and \u2212 zoom.",timeline_late:"The last hour or two have not been worked out yet.",timeline_rest:"Other and always on",timeline_plugs:"Other plugs",whole_house:"Whole house",zoom_in:"Zoom in",zoom_out:"Zoom out",what_was_it:"What was this?",selection:"It drew up to {power}, and used {energy}.",counted_as:"It is counted as {name} now.",mark_new:"A new appliance",mark_existing:"One of my appliances",marked:"Marked as {name}. The month has been worked out again.",redrawing:"Working the month out again\u2026",unmarked:"The mark has been taken back.",marks:"Your marks",undo:"Undo",show:"Show",yes:"Yes",no:"No",similar:"Was this {name} too?",none_similar:"Nothing else like it was found. Marking another run helps.",patterns:"Not explained yet",pattern:"{power} for about {duration}",pattern_text:"This {often}, and is {share} of your use.",pattern_times:"has happened {count} times",most_days:"happens most days",most_nights:"happens most nights",most_mornings:"happens most mornings",most_afternoons:"happens most afternoons",most_evenings:"happens most evenings",await:"Tell me when it next starts",await_done:"You will get one notification in Home Assistant when it next starts.",await_undone:"You will not be told.",confirm:"Confirm",has:"Which of these do you have?",has_text:"This is optional. Your answers help to find appliances that have no smart plug. Press an answer again to take it back.",has_done:"Your answer is saved, and the suggestions have been updated.",appliance:"Appliance",always_on:"Always on",other:"Other",total:"Total",energy:"Energy",cost:"Cost",insights:"Worth a look",insight_always_on_rose:"Always-on rose by {power} on about {day}",insight_uses_more:"{name} has used {share} more since about {day}",insight_high_standby:"{name} draws {power} on standby",insight_running_long:"{name} has been on since {day}, {time}",amount_so_far:"{amount} so far",supply:"Where its energy came from",solar_price_note:"Solar is priced at what exporting it would have earned.",solar_free_note:"Solar counts as free, because there is no export price.",battery_price_note:"The battery's energy is priced at what it cost to charge.",estimate:"estimate",unavailable:"Unavailable",running:"Running",on_plug:"On {plug}",on_plug_and_mains:"On {plug}, and partly estimated from the mains",in_mains:"Estimated from the mains",followed:"Off its plug, estimated from the mains",unmeasured:"Not measured, because its plug has gone",per_day:"Per day",per_year:"Per year, at this rate",per_run:"Per run",runs_for:"Runs for",on_for:"On for at least",mean_power:"Mean power",switched:"Full power",typical_run:"A typical run",curve_label:"A typical run: {duration}, up to {peak}",curve_caption:"{day} at {time}, up to {peak}",hours_of_use:"When it runs",share_of_use:"{share} of its running time",usually:"Usually {hours}",all_day:"around the clock",last_runs:"Last runs",no_runs:"No runs have been seen yet.",steady:"It has been on for at least {duration}, at about {power}.",started:"Started",duration:"Duration",days:"{count} days",right_now:"Right now",none_running:"None of your appliances is running.",remaining:"About {duration} left",drawing:"Drawing power",always_on_text:"Standby and the like",other_text:"Not named yet",finished_last:"Finished last",unsettled:"Not worked out yet",day:"Day",week:"Week",earlier:"Earlier",later:"Later",energy_label:"Energy by appliance, {dates}",more_appliances_one:"1 more appliance",more_appliances_many:"{count} more appliances",estimates_note:"Hatched bars and \u2248 mark estimates from the mains.",month:"Month",year:"Year",years:"All",in_money:"Cost",long_view:"Months and years",house_since_note:"Always-on and other are known only since {date}.",unpriced_note:"* This leaves out energy for which no price is known.",trend:"Always-on over time",trend_level:"{power} in {month}",trend_note:"This is the least that the whole home draws on an ordinary day, from the meter's own statistics. It includes the standby of things on plugs.",past_offers:"These appliances can be given their plug's earlier statistics:",past_offer:"Was {name} on {plug} before?",past_offer_text:"The plug's statistics go back to {date}. They can become this appliance's past.",past_add:"Add its past\u2026",past_title:"Since when has {name} been on {plug}?",past_text:"What the plug measured from that day until {date} is counted for this appliance. Nothing that is already recorded changes, and you can undo it.",past_since:"On this plug since",past_hint:"The plug's statistics begin on {date}.",past_submit:"Add its past",past_started:"Its past is being added.",past_copying:"Adding its past",past_copying_text:"Several years can take some minutes. You can leave this page.",past_given:"{name} has its plug's past",past_given_text:"{energy} from {from} until {until} come from the statistics of {plug}.",past_remove:"Remove its past",past_remove_text:"The copy is deleted. The statistics of {plug} stay as they are, so you can add it again, also from another day.",past_removed:"Its past has been removed.",no_energy:"No energy yet",no_energy_text:"The chart starts within a quarter of an hour of something drawing power.",waiting_one:"1 suggestion is waiting",waiting_many:"{count} suggestions are waiting",waiting_text:"Until you add an appliance, its energy counts as \u201COther\u201D.",review:"Review",none_found:"No appliances found",next_text:"Use your home as usual. An appliance on a plug is suggested after a few uses, and one in the mains after some days.",see_learning:"See what it is learning",dashboard:"Energy dashboard",unlisted_one:"1 appliance is not on it yet. Its past energy is added too, and your own entries are kept.",unlisted_many:"{count} appliances are not on it yet. Their past energy is added too, and your own entries are kept.",all_listed:"All your appliances are on it.",dashboard_add:"Add to Energy dashboard",dashboard_open:"Open Energy dashboard",dashboard_done:"Added to the Energy dashboard.",meter_title:"Does one of your meters measure {name} too?",meter_text:"If it gets its power through a meter on the Energy dashboard, its energy is counted twice until you say so.",answer:"Answer",meter:"Meter",meter_hint:"If it is behind several, choose the one nearest to the appliance.",no_meter:"None of these",meter_done:"{name} is counted once.",suggestions_text:"Each one that you add becomes a device with its own sensors. \u2248\xA0marks an estimate from the mains.",no_suggestions:"Nothing to suggest right now",sure:"Sure",not_sure:"Not sure",likeliest:"Likeliest kinds",nameless:"No kind stands out. The times at which it runs may tell you what it is.",why:"Why",why_plug_power:"Judged by how much it draws, the shape of its runs and how often it is used.",why_plug_name:"The name \u201C{name}\u201D also suggests this kind.",why_usual_room:"\u201C{name}\u201D is a usual place for one.",why_runs_after:"It tends to run after {name}, which is typical of this kind.",why_runs_with:"It tends to run along with {name}, which is typical of this kind.",why_mains_shape:"With your plugs taken out, the mains keeps showing the pattern of this kind of appliance.",why_mains_steps:"The mains keeps stepping up and back down by the same amount, and none of your plugs explains it.",why_state:"Its power follows its state in Home Assistant.",why_usual_block:"Its power and length are usual for: {kind}.",add:"Add",add_or_correct:"Add or correct",add_sure:"Add the {count} sure ones",added_sure:"The sure suggestions have been added.",add_title:"Add this appliance?",added:"{name} has been added.",kind:"Kind",kind_hint:"The kind helps to tell when the appliance has finished.",name:"Name",name_hint:"Leave this empty to name it after its kind.",area:"Area",no_area:"No area",answer_moved:"It is {name} now",answer_new:"It is something new",answer_same:"It is still {name}",kept:"It stays {name}.",merge:"Merge",merge_ask:"Merge\u2026",merge_title:"Is it one that you already have?",merge_text:"\u201C{name}\u201D becomes part of the appliance that you choose, with its energy and runs. This cannot be undone.",merge_into:"It is the same as",merged:"It now counts as {name}.",ignore:"Ignore",ignored_done:"Ignored. You can bring it back at the end of this page.",ignored_one:"1 ignored",ignored_many:"{count} ignored",bring_back:"Bring back",brought_back:"It is no longer ignored.",no_appliances:"No appliances yet",no_appliances_text:"Each suggestion that you add appears here, with its runs, energy and habits.",exchange:"Take it with you",exchange_text:"Save all that you have taught it as one file, or add such a file from another installation.",export:"Export",import_ask:"Import\u2026",import_title:"Import appliances",import_text:"Choose a file that you exported. The appliances that you have here stay as they are.",file:"File",import_done:"The file has been imported",imported:"Appliances added: {added}. Already here: {known}.",unplaced:"The plug or entity of these was not found: {unplaced}. If one turns up on another plug, a card will ask you.",downloaded:"{name} has been downloaded.",examples:"Example runs",examples_hint:"They can help later releases to recognise this kind.",examples_text:"The file holds this appliance\u2019s kind, and the watts and seconds of its measured runs. It has no names, ids, dates or times of day. Nothing is sent anywhere. The manual says how to contribute it.",download_ask:"Download\u2026",download:"Download",import:"Import",missing:"Is one missing?",missing_mains_text:"Choose \u201CAdd appliance\u201D on the integration\u2019s page. Say which plug it is on, or teach it by switching it on and off three times.",missing_plugs_text:"Choose \u201CAdd appliance\u201D on the integration\u2019s page, and say which plug it is on.",open_integration:"Open the integration",back:"All appliances",at_power:"at {power} on average",standby:"Standby",a_year:"{amount} a year",energy_by_day:"Energy by day",cost_by_day:"Energy and cost by day",habits:"Habits",usual_hours:"Usual hours",no_pattern:"No clear pattern",rooms:"Rooms",runs_with:"Runs with",runs_after:"Runs after",what_it_is:"What it seems to be",lend:"Lend it a plug",lend_free:"Could it do without its plug?",lend_unmeasured:"It cannot be followed in the mains. Put it on a smart plug, and a card will ask about it.",lend_text:"Put it on a smart plug for two weeks, and it will be recognised better in the mains. When a suggestion appears for that plug, merge it into this appliance.",lend_followed:"It is now estimated from the mains, with what was learnt from its plug. Put it back on a plug for exact figures.",lend_cannot:"No. This kind cannot be told apart in the mains, so it needs its plug.",lend_early:"It is too early to say. Learning to recognise it in the mains takes up to two weeks on the plug.",lend_well:"Yes. An estimate from the mains would be about {share} right. If you take the plug away, this device keeps working.",lend_roughly:"Roughly. An estimate from the mains would be about {share} right. More days on the plug may help.",lend_poorly:"Not yet. An estimate from the mains would be only about {share} right. Leave it on the plug.",corrections:"Something wrong?",corrections_text:"It learns from each correction. To take away a single run, use the button beside it.",change_kind:"Change kind",kind_changed:"The kind has been changed.",open_device:"Rename it or see its entities on its device page",reject:"Not this appliance",reject_title:"Was that not {name}?",reject_text:"The run on {day} at {time} is removed, and its energy goes to \u201COther\u201D.",reject_submit:"Remove run",rejected:"The run has been removed.",forget:"Delete",forget_title:"Delete {name}?",forget_text:"Its device and entities are removed, and its energy goes to \u201COther\u201D. It is ignored until you bring it back under Suggestions.",forgotten:"{name} has been deleted.",programmes:"Programmes",runs_one:"1 run",runs_many:"{count} runs",programme:"Programme {number}",name_programme:"Name the programme",programme_hint:"For example, Cotton 40. Leave it empty to go back to the number.",programme_named:"The name has been saved.",card_description:"Shows what is running, when it will be done, and what waits to be emptied.",card_title:"Title",card_appliances:"Appliances",card_all:"If you choose none, it shows all but those that run by themselves, such as a fridge.",card_show_idle:"Also show those that are not running",card_bad_title:"title must be text.",card_bad_appliances:"appliances must be a list of device ids.",card_bad_show_idle:"show_idle must be true or false.",card_none:"There are no appliances to show yet.",card_quiet:"Nothing is running or waiting to be emptied.",card_unknown:"The appliances are unavailable at the moment.",card_idle:"Not running",card_finish:"Done at about {time}",card_nearly:"Nearly done",card_waiting:"Waiting to be emptied",card_since:"Since {time}",card_emptied:"Emptied",learnt_today:"Learning since today",learnt_days_one:"Learnt from 1 day of readings",learnt_days_many:"Learnt from {count} days of readings",learnt_text:"Your history has been read back to {from}, and it keeps learning from each new reading.",learnt_report:"From {from} to {to}",balance:"What the house uses now",balance_text:"Appliances are looked for in the house\u2019s power. If this sum is wrong, press \u201CChoose sensors\u201D on the integration\u2019s page.",grid_in:"From the grid",grid_out:"To the grid",solar_in:"From solar",solar_out:"To the solar inverter",battery_in:"From the battery",battery_out:"To the battery",house:"House",sensors:"Your sensors",every:"about every {interval}",role_plug:"plug",role_mains:"mains",role_export:"export",role_solar:"solar",role_battery:"battery",role_reactive:"reactive power",role_apparent:"apparent power",role_power_factor:"power factor",role_counter:"energy counter",allows_waiting:"Its value has not changed yet.",allows_plug_fast:"Fast enough for every run and its shape.",allows_plug_minutely:"Good for long runs. Short ones are blurred or missed.",allows_plug_seldom:"Its value seldom changes. That is fine if it reports each change at once; if it is polled, short runs are missed.",allows_mains_fast:"Fast enough to find appliances, even ones that run briefly.",allows_mains_minutely:"Finds long and heavy loads. Every 10 seconds would find more.",allows_mains_slow:"Too slow to find appliances. Totals are still right.",allows_supply:"Needed to work out what the house uses.",allows_motors:"Helps to tell motors from heaters.",allows_exact_energy:"Makes the plug\u2019s energy exact.",fault:"Check your sensors",fault_slow_meter:"The mains reports too seldom to show appliances. Set its update interval to 10 seconds or less.",fault_negative_mains:"The mains goes negative. Add the solar or battery sensor, or check the sensor\u2019s sign.",fault_plugs_exceed_mains:"The plugs use more than the mains. A phase may be missing, or something is counted twice.",fault_false_readings:"It sends false readings now and then. They are left out.",fault_stuck_power:"It keeps its last power when the appliance stops. That time is left out.",fault_wrong_power:"Its power is wrong, so the energy is taken from its counter.",fault_wrong_counter:"It disagrees with its plug\u2019s power, so it is not used.",fault_frozen_mains:"It has stopped changing, so the house\u2019s use is unknown.",fault_nonsense:"It keeps sending impossible values. Check its unit.",unsure:"Still unsure",unsure_text:"These are not clear enough to be suggested yet. If you know what one is, confirm it.",nothing_unsure:"Everything that it has noticed has been suggested. Anything new appears here first.",need_you_one:"1 suggestion needs you to say what it is",need_you_many:"{count} suggestions need you to say what they are",load:"A load of {power} in the mains, for {duration}",seen_runs_one:"Seen once.",seen_runs_many:"Seen at least {count} times.",not_used:"It has not been used yet.",so_far:"So far: {kinds}."}});function f1(L){try{new Intl.DateTimeFormat(L.language,{timeZone:L.timeZone}),f=L}catch{f={language:"en",timeZone:"UTC"}}}function v(L,C={}){return{en:f2,de:O2}[a5()][L].replace(/\{(\w+)\}/g,(H,V)=>`${C[V]}`)}function y2(L,C){let H=f.hour12===void 0?void 0:f.hour12?"h12":"h23",V={timeZone:f.timeZone,hourCycle:H,...C};return new Date(L*1e3).toLocaleString(f.language,V)}var f,a5,w2,d5,a1,d1,m1=a(()=>{"use strict";t();g2();k2();f={language:"en",timeZone:"UTC"};a5=()=>/^(de|gsw)\b/.test(f.language)?"de":"en";w2=L=>L.toLocaleString(f.language,{style:"percent"});d5={hour:"numeric",minute:"2-digit"},a1=L=>y2(L,d5),d1=L=>y2(L,{weekday:"short",day:"numeric",month:"short"})});var b2,m5,p5,B2=a(()=>{t();T();g1();b2="important",m5=" !"+b2,p5=A1(class extends D{constructor(L){if(super(L),L.type!==i1.ATTRIBUTE||L.name!=="style"||L.strings?.length>2)throw Error("The `styleMap` directive must be used in the `style` attribute and must be the only part in the attribute.")}render(L){return Object.keys(L).reduce((C,H)=>{let V=L[H];return V==null?C:C+`${H=H.includes("-")?H:H.replace(/(?:^(webkit|moz|ms|o)|)(?=[A-Z])/g,"-$&").toLowerCase()}:${V};`},"")}update(L,[C]){let{style:H}=L.element;if(this.ft===void 0)return this.ft=new Set(Object.keys(C)),this.render(C);for(let V of this.ft)C[V]==null&&(this.ft.delete(V),V.includes("-")?H.removeProperty(V):H[V]=null);for(let V in C){let M=C[V];if(M!=null){this.ft.add(V);let e=typeof M=="string"&&M.endsWith(m5);V.includes("-")||e?H.setProperty(V,e?M.slice(0,-11):M,e?b2:""):H[V]=M}}return s}})});var P2=a(()=>{t();B2()});var T2,F2=a(()=>{"use strict";t();e1();P2();m1();T2=L=>u`<svg viewBox="0 0 24 24" aria-hidden="true">${Y1`<path d=${L}></path>`}</svg>`});var _2,R2,D2=a(()=>{"use strict";t();e1();_2=F`
  :host {
    --af-text: var(--primary-text-color, #212121);
    --af-muted: var(--secondary-text-color, #5e5e5e);
    --af-line: var(--divider-color, #e0e0e0);
    --af-card: var(--ha-card-background, var(--card-background-color, #fff));
    --af-page: var(--primary-background-color, #fafafa);
    --af-accent: var(--primary-color, #009ac7);
    /* Mixed towards the text's colour, so that small type is legible in either theme. */
    --af-link: color-mix(in srgb, var(--af-accent) 72%, var(--af-text));
    --af-good: color-mix(in srgb, var(--success-color, #43a047) 72%, var(--af-text));
    --af-warn: color-mix(in srgb, var(--warning-color, #ffa600) 60%, var(--af-text));
    --af-bad: color-mix(in srgb, var(--error-color, #db4437) 80%, var(--af-text));
    --af-tint: color-mix(in srgb, var(--af-accent) 12%, transparent);
    --af-radius: var(--ha-card-border-radius, 12px);
  }
`,R2=F`
  :host {
    display: block;
    min-width: 0;
  }
  * {
    box-sizing: border-box;
  }
  h1,
  h2,
  h3,
  p,
  ul,
  dl,
  dd {
    margin: 0;
    padding: 0;
    overflow-wrap: anywhere;
  }
  ul {
    list-style: none;
  }
  h2 {
    font-size: 18px;
    font-weight: 500;
    line-height: 1.3;
  }
  h3 {
    font-size: 13px;
    font-weight: 500;
    color: var(--af-muted);
  }
  a {
    color: var(--af-link);
    text-decoration: none;
  }
  a:hover {
    text-decoration: underline;
  }
  :focus-visible {
    outline: 2px solid var(--af-link);
    outline-offset: 2px;
  }
  svg {
    flex: none;
    width: 20px;
    height: 20px;
    fill: currentColor;
  }
  .muted {
    color: var(--af-muted);
  }
  .small {
    font-size: 13px;
    color: var(--af-muted);
  }
  .figure {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
    text-align: end;
  }
  .stack,
  .card {
    display: flex;
    flex-direction: column;
    gap: 16px;
    min-width: 0;
  }
  .stack.tight {
    gap: 8px;
  }
  .card {
    padding: 20px;
    background: var(--af-card);
    border: 1px solid var(--af-line);
    border-radius: var(--af-radius);
  }
  .row {
    display: flex;
    align-items: center;
    gap: 12px;
  }
  .wrap {
    flex-wrap: wrap;
    gap: 12px 8px;
  }
  .grow {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
  .wrap > .grow {
    flex-basis: 260px;
  }
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--column, 340px)), 1fr));
    gap: 16px;
  }
  .divided > li + li {
    border-top: 1px solid var(--af-line);
  }
  .divided > li {
    padding: 10px 0;
  }
  .avatar {
    flex: none;
    display: grid;
    place-items: center;
    width: 40px;
    height: 40px;
    border-radius: 50%;
    color: color-mix(in srgb, var(--colour, var(--af-accent)) 75%, var(--af-text));
    background: color-mix(in srgb, var(--colour, var(--af-accent)) 18%, transparent);
  }
  .avatar svg {
    width: 24px;
    height: 24px;
  }
  .chip {
    flex: none;
    padding: 2px 10px;
    border-radius: 12px;
    font-size: 12px;
    font-weight: 500;
    white-space: nowrap;
    color: var(--colour, var(--af-muted));
    background: color-mix(in srgb, var(--colour, var(--af-muted)) 13%, transparent);
  }
  .good {
    --colour: var(--af-good);
  }
  .warn {
    --colour: var(--af-warn);
  }
  button,
  a.button {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 8px;
    min-height: 40px;
    padding: 0 16px;
    border: 0;
    border-radius: 20px;
    background: none;
    color: var(--af-link);
    font: inherit;
    font-weight: 500;
    text-decoration: none;
    cursor: pointer;
  }
  button:hover,
  a.button:hover,
  button.tonal,
  a.button.tonal {
    background: var(--af-tint);
  }
  button.primary,
  a.button.primary {
    background: var(--af-link);
    color: var(--af-card);
  }
  button.destructive {
    --af-link: var(--af-bad);
    --af-tint: color-mix(in srgb, var(--af-bad) 12%, transparent);
  }
  button.icon,
  a.button.icon {
    flex: none;
    width: 40px;
    padding: 0;
    color: var(--af-muted);
  }
  button:disabled,
  button[aria-disabled="true"] {
    opacity: 0.38;
    pointer-events: none;
  }
  progress {
    appearance: none;
    width: 100%;
    height: 6px;
    overflow: hidden;
    border: 0;
    border-radius: 3px;
    background: color-mix(in srgb, var(--af-accent) 20%, transparent);
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--af-accent);
  }
  progress::-moz-progress-bar {
    background: var(--af-accent);
  }
  @media (max-width: 600px) {
    .card {
      padding: 16px;
    }
  }
`});function n5(L){let C=W2.get(L);if(C)return C;W2.set(L,C=new Map);for(let H of Object.values(L)){let{platform:V,device_id:M,translation_key:e}=H;V===k1&&M&&e&&C.set(M,{...C.get(M),[e]:H})}return C}function l5(L,C,H,V){let M=p=>{let l=L.states[H[p]?.entity_id??""];return l&&!["unknown","unavailable"].includes(l.state)?l:void 0},[e,r]=[M("phase"),M("progress")],A=N2(M("needs_emptying")?.attributes.waiting_since),i=V.state==="off"?"idle":"unavailable";return{name:L.devices[C]?.name_by_user??L.devices[C]?.name??"",status:V.state==="on"?"running":A?"waiting":i,entityId:V.entity_id,icon:V.attributes.icon,doing:[M("programme")?.state??[],e?L.formatEntityState(e):[]].flat(),progress:r&&Number(r.state)/100,finishesAt:N2(M("finish_time")?.state),waitingSince:A,buttonId:H.emptied?.entity_id}}function I2(L,C){return[...n5(L.entities)].flatMap(([H,V])=>{let M=L.states[V.running?.entity_id??""],e=C.length?C.includes(H):!M?.attributes.runs_by_itself&&!V.running?.hidden;return M&&e?l5(L,H,V,M):[]}).sort((H,V)=>E2.indexOf(H.status)-E2.indexOf(V.status)||H.name.localeCompare(V.name))}var k1,E2,W2,N2,w1=a(()=>{"use strict";t();k1="appliance_finder",E2=["waiting","running","idle","unavailable"],W2=new WeakMap;N2=L=>L?Date.parse(L)/1e3:void 0});function y1({title:L,appliances:C,show_idle:H}){let V=M=>Array.isArray(M)&&M.every(e=>typeof e=="string");if(typeof(L??"")=="object")throw new Error(v("card_bad_title"));if(!V(C??[]))throw new Error(v("card_bad_appliances"));if(typeof(H??!1)!="boolean")throw new Error(v("card_bad_show_idle"))}var z2,G2=a(()=>{"use strict";t();m1();w1();z2={schema:[{name:"title",selector:{text:{}}},{name:"appliances",selector:{device:{multiple:!0,entity:{integration:k1,domain:"binary_sensor"}}}},{name:"show_idle",selector:{boolean:{}}}],computeLabel:({name:L})=>v(`card_${L}`),computeHelper:({name:L})=>L==="appliances"?v("card_all"):void 0,assertConfig:y1}});var U2={};q2(U2,{Card:()=>k});function v5({status:L,doing:C,finishesAt:H,waitingSince:V}){if(L==="waiting")return[v("card_waiting"),v("card_since",x5(V))];if(L!=="running")return[v(L==="idle"?"card_idle":"unavailable")];let M=C.join(" \xB7 ")||v("running");if(!H)return[M];let e=H<=Date.now()/1e3;return[M,e?v("card_nearly"):v("card_finish",{time:a1(H)})]}var B1,k,x5,b1,$2,Z5,Q2=a(()=>{"use strict";t();_1();e1();m2();S2();h2();m1();F2();D2();w1();G2();B1="appliance-finder-card",k=class extends O{constructor(){super(...arguments);this.config={};this.all=[];this.drawn=""}static getConfigForm(){return b1(),z2}setConfig(H){this.hass||b1(),y1(H),this.config=H}getCardSize(){return Math.max(this.shown().length,1)+(this.config.title?1:0)}getGridOptions(){return{columns:12,min_columns:6}}shouldUpdate(H){let{hass:V,drawn:M}=this;return V?(this.all=I2(V,this.config.appliances??[]),this.drawn=JSON.stringify([this.all,V.locale,Math.floor(Date.now()/6e4)]),H.has("config")||this.drawn!==M):!1}render(){let{locale:H,config:V}=this.hass;f1({language:H.language,timeZone:H.time_zone==="server"?V.time_zone:void 0,hour12:{12:!0,24:!1}[H.time_format]});let M=this.shown();return u`<ha-card>
      ${this.config.title?u`<h2>${this.config.title}</h2>`:""}
      ${M.length?"":u`<p class="empty muted">${this.whyEmpty()}</p>`}
      <ul class="divided">
        ${s2(M,e=>e.entityId,e=>this.row(e))}
      </ul>
    </ha-card>`}shown(){let H=V=>V.status==="running"||V.status==="waiting";return this.all.filter(V=>this.config.show_idle||H(V))}whyEmpty(){return this.all.length?v(this.all.some(H=>H.status==="idle")?"card_quiet":"card_unknown"):v("card_none")}row(H){let V=H.status==="running"?H.progress:void 0;return u`<li class="row ${H.status}">
      <button class="about" @click=${()=>this.showMore(H)}>
        <span class="avatar"><ha-icon .icon=${H.icon??"mdi:power-plug"}></ha-icon></span>
        <span class="grow">
          <span class="name">${H.name}</span>
          ${v5(H).map(M=>u`<span class="small">${M}</span>`)}
        </span>
        ${V===void 0?"":u`<span class="figure">${w2(V)}</span>`}
      </button>
      ${V===void 0?"":u`<progress value=${V} aria-label=${H.name}></progress>`}
      ${H.status==="waiting"&&H.buttonId?u`<button
              class="tonal"
              aria-label="${v("card_emptied")}: ${H.name}"
              @click=${()=>this.markEmptied(H)}
            >
              ${T2(F1)} ${v("card_emptied")}
            </button>`:""}
    </li>`}showMore({entityId:H}){let V={detail:{entityId:H},bubbles:!0,composed:!0};this.dispatchEvent(new CustomEvent("hass-more-info",V))}markEmptied({buttonId:H}){this.hass?.callService("button","press",{entity_id:H}).catch(()=>{})}};k.styles=[_2,R2,F`
      ha-card {
        height: 100%;
        container-type: inline-size;
        padding: 6px 16px;
      }
      h2 {
        padding: 10px 0 4px;
      }
      .empty {
        padding: 10px 0;
      }
      li.row {
        flex-wrap: wrap;
        justify-content: end;
        gap: 8px;
      }
      button.about {
        flex: 1 1 190px;
        justify-content: start;
        gap: 12px;
        min-width: 0;
        padding: 0;
        border-radius: 8px;
        background: none;
        color: inherit;
        font-weight: inherit;
        text-align: start;
      }
      .grow > * {
        display: block;
      }
      .name {
        font-weight: 500;
      }
      .waiting {
        --colour: var(--af-good);
      }
      .idle,
      .unavailable {
        --colour: var(--af-muted);
      }
      @container (max-width: 220px) {
        .avatar,
        .figure,
        svg {
          display: none;
        }
      }
    `],K([r1({attribute:!1})],k.prototype,"hass",2),K([e2()],k.prototype,"config",2),k=K([c2(B1)],k);x5=L=>({time:d1(L)===d1(Date.now()/1e3)?a1(L):`${d1(L)}, ${a1(L)}`}),b1=()=>f1({language:document.documentElement.lang}),$2=window.customCards??=[],Z5={type:B1,name:"Appliance Finder",preview:!0,get description(){return b1(),v("card_description")}};$2.some(L=>L.type===B1)||$2.push(Z5)});t();customElements.whenDefined("home-assistant").then(()=>Promise.resolve().then(()=>(Q2(),U2)));
/*! Bundled license information:

@lit/reactive-element/css-tag.js:
  (**
   * @license
   * Copyright 2019 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/reactive-element.js:
lit-html/lit-html.js:
lit-element/lit-element.js:
@lit/reactive-element/decorators/custom-element.js:
@lit/reactive-element/decorators/property.js:
@lit/reactive-element/decorators/state.js:
@lit/reactive-element/decorators/event-options.js:
@lit/reactive-element/decorators/base.js:
@lit/reactive-element/decorators/query.js:
@lit/reactive-element/decorators/query-all.js:
@lit/reactive-element/decorators/query-async.js:
@lit/reactive-element/decorators/query-assigned-nodes.js:
lit-html/directive.js:
lit-html/directives/repeat.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/is-server.js:
  (**
   * @license
   * Copyright 2022 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/decorators/query-assigned-elements.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directive-helpers.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directives/style-map.js:
  (**
   * @license
   * Copyright 2018 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
